# A project of its own, which `run` builds with Clang: the parsers without the engine.
cmake_minimum_required(VERSION 3.25)
project(PlinthosFuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

set(checks -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_options(-O1 -g1 -D_GLIBCXX_ASSERTIONS ${checks})
add_link_options(${checks})

cmake_path(SET src NORMALIZE ${PROJECT_SOURCE_DIR}/../../src)
include_directories(${src})
file(GLOB io CONFIGURE_DEPENDS ${src}/io/*.cpp)
file(GLOB models CONFIGURE_DEPENDS ${src}/gallery/*.cpp)
add_library(parsers STATIC ${io} ${src}/comm/communicator.cpp ${src}/comm/environment.cpp
                           ${src}/exec/error.cpp ${src}/exec/gpu.cpp ${src}/exec/threads.cpp
                           ${src}/comm/mpi_wire.cpp ${src}/method/method.cpp
                           ${src}/session/reblocking.cpp ${src}/solver/option_row.cpp
                           ${src}/sparse/host_matrix.cpp)
target_link_libraries(parsers PUBLIC MPI::MPI_CXX ZLIB::ZLIB nlohmann_json::nlohmann_json)
# Tracing the search for the nearest key would take most of the time.
set_source_files_properties(${src}/solver/option_row.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer)
add_library(models STATIC ${models})
target_link_libraries(models PUBLIC parsers)

function(fuzz_targets library)
  foreach(target IN LISTS ARGN)
    add_executable(${target} ${target}.cpp)
    target_link_libraries(${target} PRIVATE ${library})
  endforeach()
endfunction()

fuzz_targets(parsers matrix_market harwell_boeing hypre_ij gzip amgx_binary petsc_binary amgx_config)
fuzz_targets(models mesh gallery)
target_sources(amgx_config PRIVATE ${src}/amgx/config.cpp ${src}/amgx/keys.cpp ${src}/amgx/syntax.cpp)
