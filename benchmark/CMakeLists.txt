# Each program answers one question about speed. They are not installed.

add_library(plinthos_study STATIC study.cpp table.cpp)
target_include_directories(plinthos_study PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(plinthos_study PUBLIC plinthos_driver)

add_library(plinthos_tpetra_system STATIC tpetra_system.cpp)
target_link_libraries(plinthos_tpetra_system PUBLIC plinthos_study)

# plinthos_study(NAME [LINKS library...] RANKS n...): the program, and small runs of it as tests. A
# study fails where a result is wrong, never where it is slow.
function(plinthos_study name)
  cmake_parse_arguments(PARSE_ARGV 1 study "" "" "LINKS;RANKS")
  set(program plinthos-benchmark-${name})
  add_executable(${program} ${name}.cpp)
  target_link_libraries(${program} PRIVATE plinthos_study ${study_LINKS})
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  foreach(ranks IN LISTS study_RANKS)
    plinthos_add_run(benchmark.${name}.${ranks} ${ranks} ${program} poisson7:14 elasticity:8 --repeat=1)
  endforeach()
endfunction()

plinthos_study(bandwidth RANKS 1)
plinthos_study(belos LINKS plinthos_tpetra_system RANKS 1 2)
plinthos_study(columns RANKS 1)
plinthos_study(reuse RANKS 1)
plinthos_study(traffic RANKS 2)
plinthos_study(halo RANKS 4)
target_sources(plinthos-benchmark-halo PRIVATE tape.cpp)
if(Plinthos_ENABLE_CUDA)
  plinthos_cuda_twins(twin tape.cpp)
  add_library(plinthos_cuda_tape OBJECT ${twin})
  target_link_libraries(plinthos_cuda_tape PRIVATE plinthos_core plinthos_cuda_flags plinthos_warnings)
  target_link_libraries(plinthos-benchmark-halo PRIVATE plinthos_cuda_tape CUDA::cudart_static)
  target_compile_definitions(plinthos-benchmark-halo PRIVATE PLINTHOS_HAS_CUDA)
endif()
if(TARGET CUDA::cusparse)
  plinthos_study(cusparse LINKS CUDA::cusparse CUDA::cudart_static)
  target_sources(plinthos-benchmark-cusparse PRIVATE layouts.cpp)
endif()
if(MueLu_FOUND)
  plinthos_study(muelu LINKS plinthos_tpetra_system ${MueLu_LIBRARIES} RANKS 1 2)
endif()

file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/peers.tsv "case\ttotal ms\npoisson7:8\t125\n")
plinthos_add_run(benchmark.chart 1 sh -c [["$0" poisson7:8 --peers=peers.tsv | awk -f "$1"]]
                 $<TARGET_FILE:plinthos-benchmark> ${CMAKE_CURRENT_SOURCE_DIR}/chart.awk)
set_tests_properties(benchmark.chart PROPERTIES PASS_REGULAR_EXPRESSION ">poisson7:8<.* against 125.0 ms")
