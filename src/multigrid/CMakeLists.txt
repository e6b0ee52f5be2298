target_sources(plinthos_core PRIVATE recipe.cpp)
plinthos_engine_sources(cycle.cpp cycle_levels.cpp dense_solver.cpp given_transfers.cpp
                        hierarchy.cpp krylov_cycle.cpp multigrid.cpp simple.cpp transfers.cpp)
