# Part of Plinthos's build, or a project of its own beside an installed Plinthos.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET Plinthos::plinthos)
  project(PlinthosExamples LANGUAGES C CXX)
  enable_testing()
  find_package(Plinthos REQUIRED)
  include(../cmake/AddRun.cmake)
  include(../cmake/Trilinos.cmake)
  plinthos_find_trilinos(MueLu QUIET)
  plinthos_find_trilinos(Stratimikos QUIET)
  plinthos_find_trilinos(Teko QUIET)
endif()
plinthos_find_trilinos(Anasazi QUIET)
plinthos_find_trilinos(NOX QUIET)
if(NOT Stratimikos_FOUND)
  set(NOX_FOUND FALSE)
endif()

# plinthos_example(NAME RANKS n... [FILES file...] [NEEDS package]): builds NAME.cpp, and has CTest
# run it, once with each file as its argument.
function(plinthos_example name)
  cmake_parse_arguments(PARSE_ARGV 1 example "" "NEEDS" "RANKS;FILES")
  if(example_NEEDS AND NOT ${example_NEEDS}_FOUND)
    message(STATUS "Plinthos: without ${example_NEEDS}, the example ${name} is left out")
    return()
  endif()
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE Plinthos::plinthos ${${example_NEEDS}_LIBRARIES}
                        $<TARGET_NAME_IF_EXISTS:plinthos_warnings>)
  target_compile_options(example_${name} PRIVATE -O0)  # the library does the work
  foreach(ranks IN LISTS example_RANKS)
    if(NOT example_FILES)
      plinthos_add_run(example.${name}.${ranks} ${ranks} example_${name})
    endif()
    foreach(file IN LISTS example_FILES)
      cmake_path(GET file STEM stem)
      plinthos_add_run(example.${name}.${stem}.${ranks} ${ranks} example_${name}
                       ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    endforeach()
  endforeach()
endfunction()

plinthos_example(belos_factory RANKS 1 2 FILES ../xml-params/poisson.xml)
plinthos_example(stock_cg RANKS 1 2)
plinthos_example(elasticity RANKS 1 3)
plinthos_example(shallow_water RANKS 1 3 FILES ../xml-params/shallow_water.xml)
plinthos_example(newton RANKS 1 2)
plinthos_example(eddy_current RANKS 1 3 FILES eddy_current.xml)
plinthos_example(split_communicator RANKS 4)
plinthos_example(two_boxes RANKS 2)
plinthos_example(muelu_xml RANKS 1 2 FILES muelu.xml)
plinthos_example(inside_muelu NEEDS MueLu RANKS 1 2 FILES muelu_coarse.xml muelu_smoother.xml)
plinthos_example(imported_hierarchy NEEDS MueLu RANKS 1 2 FILES muelu.xml)
plinthos_example(stratimikos NEEDS Stratimikos RANKS 1 2
                 FILES stratimikos_solver.xml stratimikos_preconditioner.xml)
plinthos_example(nox NEEDS NOX RANKS 1 2 FILES stratimikos_solver.xml stratimikos_preconditioner.xml)
plinthos_example(lobpcg NEEDS Anasazi RANKS 1 2)
plinthos_example(blocked_stokes NEEDS Stratimikos RANKS 1 3 FILES blocked_stokes.xml)
plinthos_example(inside_teko NEEDS Teko RANKS 1 2 FILES inside_teko.xml)
plinthos_example(reservoir RANKS 1 2 FILES reservoir.xml)

# Linking must be enough for Belos to find the solver, also where the linker drops unused libraries.
target_link_options(example_belos_factory PRIVATE LINKER:--as-needed)

# The same application, built with no knowledge of Plinthos.
get_target_property(kind Plinthos::plinthos TYPE)
if(kind STREQUAL SHARED_LIBRARY)
  add_executable(example_preloaded belos_factory.cpp)
  target_include_directories(example_preloaded SYSTEM PRIVATE ${Belos_INCLUDE_DIRS})
  target_link_libraries(example_preloaded PRIVATE MPI::MPI_CXX ${Belos_LIBRARIES})
  target_compile_options(example_preloaded PRIVATE -O0
                         $<TARGET_PROPERTY:Plinthos::plinthos,INTERFACE_COMPILE_OPTIONS>)
  foreach(run preloaded not_preloaded)
    plinthos_add_run(example.${run} 1 example_preloaded
                     ${CMAKE_CURRENT_SOURCE_DIR}/../xml-params/poisson.xml)
  endforeach()
  set_property(TEST example.preloaded APPEND PROPERTY
               ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:Plinthos::plinthos>)
  set_property(TEST example.not_preloaded PROPERTY PASS_REGULAR_EXPRESSION "has no solver")
endif()

if(TARGET Plinthos::amgx)
  add_subdirectory(amgx)
endif()
