# How a folder of test/ or example/ registers its programs with CTest.

find_package(GTest REQUIRED)

# plinthos_add_run(NAME RANKS COMMAND...): one CTest test. Exit code 77 is a visible skip.
function(plinthos_add_run name ranks program)
  if(ranks EQUAL 1)
    add_test(NAME ${name} COMMAND ${program} ${ARGN})
  else()
    add_test(NAME ${name}
             COMMAND mpiexec -n ${ranks} --oversubscribe $<TARGET_FILE:${program}> ${ARGN})
  endif()
  set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1
      OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 PROCESSORS ${ranks}
                       ENVIRONMENT "${environment}")
endfunction()

# plinthos_test(NAME SOURCES file... [RANKS n...] [BOTH_BACKENDS | ENGINE])
#   BOTH_BACKENDS  the program runs once for each back end, which test::backend() names
#   ENGINE         as that, but the sources use the engine's insides and are compiled for each
function(plinthos_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "BOTH_BACKENDS;ENGINE" "" "SOURCES;RANKS")
  if(NOT test_RANKS)
    set(test_RANKS 1)
  endif()
  set(backends host)
  if(Plinthos_ENABLE_CUDA AND (test_BOTH_BACKENDS OR test_ENGINE))
    list(APPEND backends cuda)
  endif()
  set(program test_${name})
  add_executable(${program} ${test_SOURCES})
  foreach(backend IN LISTS backends)
    if(backend STREQUAL cuda AND test_ENGINE)
      set(program test_${name}_cuda)
      plinthos_cuda_twins(twins ${test_SOURCES})
      add_executable(${program} ${twins})
      target_link_libraries(${program} PRIVATE plinthos_cuda_flags)
    endif()
    target_link_libraries(${program} PRIVATE plinthos_test_support plinthos_warnings)
    foreach(ranks IN LISTS test_RANKS)
      plinthos_add_run(${name}.${backend}.${ranks} ${ranks} ${program} --backend=${backend})
    endforeach()
  endforeach()
endfunction()
