plinthos_engine_sources(build.cpp composite.cpp field_split.cpp subspace.cpp)
