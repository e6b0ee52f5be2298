target_sources(plinthos_core PRIVATE engine.cpp ladder.cpp option_row.cpp option_table.cpp
                                     options.cpp report.cpp)
plinthos_engine_sources(backend_engine.cpp problem.cpp solve_call.cpp solver.cpp system_matrix.cpp techniques.cpp)
