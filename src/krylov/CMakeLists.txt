target_sources(plinthos_core PRIVATE criterion.cpp monitor.cpp)
plinthos_engine_sources(bicgstab.cpp cg.cpp gmres.cpp narrow_system.cpp refinement.cpp residual_meter.cpp residual_norm.cpp stationary.cpp)
plinthos_engine_sources(consistency.cpp)
