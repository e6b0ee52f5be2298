target_sources(plinthos PRIVATE criterion.cpp monitor.cpp)
plinthos_engine_sources(bicgstab.cpp cg.cpp gauge.cpp gmres.cpp refinement.cpp stationary.cpp)
