target_sources(plinthos_core PRIVATE communicator.cpp environment.cpp ghost_plan.cpp partition.cpp)
plinthos_engine_sources(halo.cpp)
