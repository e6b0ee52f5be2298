target_sources(plinthos PRIVATE communicator.cpp partition.cpp)
plinthos_engine_sources(halo.cpp)
