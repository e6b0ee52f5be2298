cmake_minimum_required(VERSION 3.25)
project(Plinthos VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Block sparse operators and aggregation AMG on GPUs, for Trilinos")

include(cmake/Toolchain.cmake)
include(cmake/Sources.cmake)

add_subdirectory(src)
include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL AND Plinthos_ENABLE_TRILINOS)
  include(cmake/Debian.cmake)
endif()

if(Plinthos_ENABLE_TESTS)
  enable_testing()
  include(cmake/Tests.cmake)
  add_subdirectory(test)
  if(Plinthos_ENABLE_TRILINOS)
    add_subdirectory(benchmark)
    add_subdirectory(example)
  else()
    add_subdirectory(example/amgx)
  endif()
endif()
