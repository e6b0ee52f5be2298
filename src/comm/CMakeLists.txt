target_sources(plinthos_core PRIVATE communicator.cpp environment.cpp partition.cpp)
plinthos_engine_sources(halo.cpp)
