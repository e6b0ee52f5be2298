target_sources(plinthos PRIVATE engine.cpp ladder.cpp options.cpp report.cpp)
plinthos_engine_sources(backend_engine.cpp problem.cpp solver.cpp)
