find_package(nlohmann_json 3.11 REQUIRED)

add_library(plinthos_driver STATIC arguments.cpp benchmark_case.cpp measure.cpp parameter_file.cpp
                                   parameter_xml.cpp profile_table.cpp program.cpp progress_line.cpp
                                   resident_hints.cpp)
target_link_libraries(plinthos_driver PUBLIC plinthos plinthos_core plinthos_warnings Threads::Threads)

add_executable(plinthos-solve solve.cpp interrupts.cpp outputs.cpp)
target_link_libraries(plinthos-solve PRIVATE plinthos_driver plinthos_amgx_config
                                             nlohmann_json::nlohmann_json)

add_executable(plinthos-benchmark benchmark.cpp benchmark_table.cpp peer_times.cpp)
target_link_libraries(plinthos-benchmark PRIVATE plinthos_driver)

set_target_properties(plinthos-solve plinthos-benchmark PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
