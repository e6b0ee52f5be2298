plinthos_test(parameters SOURCES muelu_lists.cpp parameters.cpp)
target_link_libraries(test_parameters PRIVATE plinthos_driver)
target_compile_definitions(test_parameters PRIVATE PLINTHOS_SOURCE="${PROJECT_SOURCE_DIR}")

add_library(trilinos_models OBJECT models.cpp fronts.cpp ../fronts/front.cpp)
target_link_libraries(trilinos_models PUBLIC plinthos PRIVATE plinthos_test_support plinthos_warnings)

plinthos_test(trilinos SOURCES solvers.cpp preconditioner.cpp habits.cpp ../fronts/faults.cpp
              BOTH_BACKENDS)
plinthos_test(trilinos_ranks SOURCES halos.cpp ../fronts/ranks.cpp BOTH_BACKENDS RANKS 1 4)
plinthos_test(trilinos_maps SOURCES adjoints.cpp distributed.cpp maxwell.cpp operator.cpp ways_in.cpp
              BOTH_BACKENDS RANKS 1 2 3 4)
plinthos_test(trilinos_assembled SOURCES ../fronts/assembled.cpp BOTH_BACKENDS RANKS 1 3)
foreach(program trilinos trilinos_assembled trilinos_ranks trilinos_maps)
  target_link_libraries(test_${program} PRIVATE trilinos_models)
endforeach()

# The library's objects with a list of Belos's factories of their own, as under a static Trilinos.
add_library(registration OBJECT registration.cpp)
target_link_libraries(registration PRIVATE plinthos plinthos_test_support plinthos_warnings)
target_compile_options(registration PRIVATE -O0)
plinthos_test(registration SOURCES $<TARGET_OBJECTS:plinthos> $<TARGET_OBJECTS:registration> RANKS 1 3)
target_link_libraries(test_registration PRIVATE ${Trilinos_LIBRARIES})
file(CONFIGURE OUTPUT own_registry.map CONTENT "{ local: *SolverFactoryParent*factories_*; };")
target_link_options(test_registration PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/own_registry.map)

add_executable(entry_point_times EXCLUDE_FROM_ALL entry_point_times.cpp)
target_link_libraries(entry_point_times PRIVATE plinthos plinthos_core plinthos_warnings)

foreach(package MueLu Stratimikos)
  if(${package}_FOUND)
    string(TOLOWER ${package} file)
    string(TOUPPER ${package} macro)
    target_sources(test_trilinos_maps PRIVATE ${file}.cpp)
    target_link_libraries(test_trilinos_maps PRIVATE ${${package}_LIBRARIES})
    target_compile_definitions(entry_point_times PRIVATE PLINTHOS_WITH_${macro})
    target_link_libraries(entry_point_times PRIVATE ${${package}_LIBRARIES})
  endif()
endforeach()

if(Stratimikos_FOUND)
  plinthos_test(trilinos_blocked SOURCES blocked.cpp BOTH_BACKENDS RANKS 1 3)
  target_link_libraries(test_trilinos_blocked PRIVATE trilinos_models ${Stratimikos_LIBRARIES})
  target_compile_options(test_trilinos_blocked PRIVATE -O0)
  if(MueLu_FOUND)  # which brings Xpetra
    target_compile_definitions(test_trilinos_blocked PRIVATE PLINTHOS_WITH_XPETRA)
    target_link_libraries(test_trilinos_blocked PRIVATE ${MueLu_LIBRARIES})
  endif()
endif()

# Optimising Tpetra's headers takes longer than these tests run.
foreach(target test_parameters trilinos_models test_trilinos test_trilinos_ranks test_trilinos_maps)
  target_compile_options(${target} PRIVATE -O0)
endforeach()

add_executable(write_parameter_docs EXCLUDE_FROM_ALL write_parameter_docs.cpp)
target_link_libraries(write_parameter_docs PRIVATE plinthos plinthos_core)
add_custom_target(parameter_docs
                  COMMAND write_parameter_docs > ${PROJECT_SOURCE_DIR}/docs/parameters.md)

add_test(NAME docs_code COMMAND cmake -DROOT=${PROJECT_SOURCE_DIR}
                                -P ${CMAKE_CURRENT_SOURCE_DIR}/check_docs.cmake)
