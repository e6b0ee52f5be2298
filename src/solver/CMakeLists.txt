target_sources(plinthos_core PRIVATE engine.cpp method_list.cpp option_comparison.cpp option_row.cpp
                                     option_table.cpp report.cpp)
target_sources(plinthos_core PRIVATE advice.cpp)
plinthos_engine_sources(solve_course.cpp)
plinthos_engine_sources(backend_engine.cpp batch_solve.cpp krylov_run.cpp matrix_free.cpp solve_call.cpp solver.cpp
                        system_matrix.cpp)
