# Open MPI alone must be told that there may be more ranks than cores.
set(plinthos_launcher mpiexec${MPI_EXECUTABLE_SUFFIX})
execute_process(COMMAND ${plinthos_launcher} --version OUTPUT_VARIABLE launcher_version ERROR_QUIET)
if(launcher_version MATCHES "Open MPI|OpenRTE|open-mpi")
  list(APPEND plinthos_launcher --oversubscribe)
endif()

# plinthos_add_run(NAME RANKS COMMAND...): one CTest test. Exit code 77 is a visible skip.
function(plinthos_add_run name ranks program)
  if(ranks EQUAL 1)
    add_test(NAME ${name} COMMAND ${program} ${ARGN})
  else()
    add_test(NAME ${name}
             COMMAND ${plinthos_launcher} -n ${ranks} $<TARGET_FILE:${program}> ${ARGN})
  endif()
  set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1
      OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 PROCESSORS ${ranks}
                       ENVIRONMENT "${environment}")
  # Ranks that share a GPU take turns, and are slow. The engine's tests cover what only several need.
  if(name MATCHES "\\.cuda\\.1$|^engine\\.cuda|^pointer_kinds")
    set_tests_properties(${name} PROPERTIES LABELS gpu)
  endif()
endfunction()
