plinthos_test(parameters SOURCES parameters.cpp fingerprint.cpp)
target_compile_definitions(test_parameters PRIVATE PLINTHOS_SOURCE="${PROJECT_SOURCE_DIR}")

plinthos_test(trilinos SOURCES models.cpp solvers.cpp operator.cpp ways_in.cpp habits.cpp
              BOTH_BACKENDS RANKS 1 2 3 4)

add_executable(entry_point_times EXCLUDE_FROM_ALL entry_point_times.cpp)
target_link_libraries(entry_point_times PRIVATE plinthos plinthos_warnings)

foreach(package MueLu Stratimikos)
  if(${package}_FOUND)
    string(TOLOWER ${package} file)
    string(TOUPPER ${package} macro)
    target_sources(test_trilinos PRIVATE ${file}.cpp)
    target_link_libraries(test_trilinos PRIVATE ${${package}_LIBRARIES})
    target_compile_definitions(entry_point_times PRIVATE PLINTHOS_WITH_${macro})
    target_link_libraries(entry_point_times PRIVATE ${${package}_LIBRARIES})
  endif()
endforeach()

# Optimising Tpetra's headers takes longer than these tests run.
target_compile_options(test_parameters PRIVATE -O0)
target_compile_options(test_trilinos PRIVATE -O0)

add_executable(write_parameter_docs EXCLUDE_FROM_ALL write_parameter_docs.cpp)
target_link_libraries(write_parameter_docs PRIVATE plinthos)
add_custom_target(parameter_docs
                  COMMAND write_parameter_docs > ${PROJECT_SOURCE_DIR}/docs/parameters.md)

add_test(NAME docs_code COMMAND cmake -DROOT=${PROJECT_SOURCE_DIR}
                                -P ${CMAKE_CURRENT_SOURCE_DIR}/check_docs.cmake)
