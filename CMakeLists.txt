cmake_minimum_required(VERSION 3.25)
project(Plinthos VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Block sparse operators and aggregation AMG on GPUs, for Trilinos")

include(cmake/Toolchain.cmake)
include(cmake/Sources.cmake)

add_subdirectory(src)
include(cmake/Install.cmake)

if(Plinthos_ENABLE_TESTS)
  enable_testing()
  include(cmake/Tests.cmake)
  add_subdirectory(test)
  if(EXISTS ${PROJECT_SOURCE_DIR}/example/CMakeLists.txt)
    add_subdirectory(example)
  endif()
endif()
