target_sources(plinthos_core PRIVATE method.cpp properties.cpp)
