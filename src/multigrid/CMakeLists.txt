target_sources(plinthos_core PRIVATE lapack_inverse.cpp)
plinthos_engine_sources(cycle.cpp cycle_levels.cpp dense_solver.cpp hierarchy.cpp krylov_cycle.cpp
                        multigrid.cpp nested_method.cpp storage_choice.cpp)
plinthos_engine_sources(copies.cpp folding.cpp)
plinthos_engine_sources(fill.cpp)
