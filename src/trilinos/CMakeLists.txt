target_sources(plinthos PRIVATE ../solver/option_row.cpp ../solver/option_table.cpp)
target_sources(plinthos PRIVATE parameters.cpp)
