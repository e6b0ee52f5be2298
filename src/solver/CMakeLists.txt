target_sources(plinthos PRIVATE engine.cpp ladder.cpp report.cpp)
plinthos_engine_sources(backend_engine.cpp solver.cpp)
