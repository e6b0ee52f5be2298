find_package(MPI REQUIRED COMPONENTS C)
add_executable(example_petsc_poisson poisson.c)
target_link_libraries(example_petsc_poisson PRIVATE PkgConfig::PETSC MPI::MPI_C)
set_target_properties(example_petsc_poisson PROPERTIES LINKER_LANGUAGE CXX)  # for any sanitizer's flags
set(plug_in -dll_append $<TARGET_FILE:plinthos_petsc> -malloc_dump)
plinthos_add_run(example.petsc_ksp.1 1 example_petsc_poisson ${plug_in} -ksp_type plinthos)
plinthos_add_run(example.petsc_pc.2 2 example_petsc_poisson ${plug_in} -ksp_type cg -pc_type plinthos)
set_tests_properties(example.petsc_ksp.1 example.petsc_pc.2 PROPERTIES FAIL_REGULAR_EXPRESSION " bytes")
