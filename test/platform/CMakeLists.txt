plinthos_test(platform SOURCES errors.cpp gpu_choice.cpp RANKS 1 3)

add_executable(test_thread_level thread_level.cpp)
target_link_libraries(test_thread_level PRIVATE plinthos_core GTest::gtest_main plinthos_warnings)
foreach(ranks 1 3)
  plinthos_add_run(thread_level.${ranks} ${ranks} test_thread_level)
endforeach()

add_test(NAME cuda_architectures COMMAND cmake -P ${CMAKE_CURRENT_SOURCE_DIR}/architectures.cmake)

# Every library that these load, directly or not. Trilinos's own build of Kokkos is allowed.
if(BUILD_SHARED_LIBS)
  foreach(library plinthos_core plinthos_amgx)
    add_test(NAME loads_no_trilinos.${library} COMMAND ldd $<TARGET_FILE:${library}>)
    set_tests_properties(loads_no_trilinos.${library} PROPERTIES
                         FAIL_REGULAR_EXPRESSION "lib(trilinos_)?(tpetra|belos|teuchos);libplinthos\\.")
  endforeach()
endif()
