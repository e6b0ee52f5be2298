target_sources(plinthos_core PRIVATE row_names.cpp)
