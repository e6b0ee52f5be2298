if(NOT TARGET plinthos_petsc)
  return()
endif()
plinthos_test(petsc SOURCES matrices.cpp solves.cpp BOTH_BACKENDS RANKS 1 3)
target_link_libraries(test_petsc PRIVATE PkgConfig::PETSC)
target_compile_definitions(test_petsc PRIVATE PLINTHOS_PLUG_IN="$<TARGET_FILE:plinthos_petsc>")
target_compile_options(test_petsc PRIVATE -O0)  # the library does the work
add_dependencies(test_petsc plinthos_petsc)
