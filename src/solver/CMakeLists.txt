target_sources(plinthos PRIVATE engine.cpp report.cpp)
