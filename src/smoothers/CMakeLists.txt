plinthos_engine_sources(polynomial.cpp scaling.cpp)
