target_sources(plinthos PRIVATE row_names.cpp)
