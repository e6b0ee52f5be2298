target_sources(plinthos PRIVATE communicator.cpp)
plinthos_engine_sources(halo.cpp)
