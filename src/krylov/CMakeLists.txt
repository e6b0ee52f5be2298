target_sources(plinthos PRIVATE monitor.cpp)
plinthos_engine_sources(bicgstab.cpp cg.cpp gmres.cpp refinement.cpp)
