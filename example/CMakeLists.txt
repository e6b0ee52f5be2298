# plinthos_example(NAME [RANKS n...] [ARGUMENTS word...]): builds NAME.cpp, and has CTest run it.
function(plinthos_example name)
  cmake_parse_arguments(PARSE_ARGV 1 example "" "" "RANKS;ARGUMENTS")
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE Plinthos::plinthos plinthos_warnings)
  target_compile_options(example_${name} PRIVATE -O0)  # the library does the work
  foreach(ranks IN LISTS example_RANKS)
    plinthos_add_run(example.${name}.${ranks} ${ranks} example_${name} ${example_ARGUMENTS})
  endforeach()
endfunction()

plinthos_example(belos_factory RANKS 1 2 ARGUMENTS ${PROJECT_SOURCE_DIR}/xml-params/poisson.xml)
plinthos_example(stock_cg RANKS 1 2)
plinthos_example(elasticity RANKS 1 3)
plinthos_example(split_communicator RANKS 4)
plinthos_example(two_boxes RANKS 2)

# Linking must be enough for Belos to find the solver, also where the linker drops unused libraries.
target_link_options(example_belos_factory PRIVATE LINKER:--as-needed)

# The same application, built with no knowledge of Plinthos.
add_executable(example_preloaded belos_factory.cpp)
target_include_directories(example_preloaded SYSTEM PRIVATE ${Trilinos_INCLUDE_DIRS})
target_link_libraries(example_preloaded PRIVATE MPI::MPI_CXX ${Trilinos_LIBRARIES})
target_compile_options(example_preloaded PRIVATE -O0)
foreach(run preloaded not_preloaded)
  plinthos_add_run(example.${run} 1 example_preloaded ${PROJECT_SOURCE_DIR}/xml-params/poisson.xml)
endforeach()
set_property(TEST example.preloaded APPEND PROPERTY ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:plinthos>)
set_property(TEST example.not_preloaded PROPERTY PASS_REGULAR_EXPRESSION "has no solver")
add_subdirectory(amgx)
