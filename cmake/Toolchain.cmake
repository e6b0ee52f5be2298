# Options, compilers and the libraries that Plinthos stands on.

include(CheckLanguage)
include(CMakeDependentOption)
if(NOT DEFINED Plinthos_ENABLE_CUDA OR Plinthos_ENABLE_CUDA)
  check_language(CUDA)
endif()
if(CMAKE_CUDA_COMPILER)
  set(has_nvcc ON)
else()
  set(has_nvcc OFF)
endif()
option(Plinthos_ENABLE_CUDA "Build the CUDA back end" ${has_nvcc})
option(Plinthos_ENABLE_TRILINOS "Build the Trilinos front and the commands" ON)
option(Plinthos_ENABLE_TOOLS "Build the commands and the AMGX library" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(Plinthos_ENABLE_TESTS "Build the tests and the examples"
                       ${PROJECT_IS_TOP_LEVEL} Plinthos_ENABLE_TOOLS OFF)
option(Plinthos_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(NOT DEFINED BUILD_SHARED_LIBS)
  set(BUILD_SHARED_LIBS ON)
endif()
if(NOT CMAKE_CXX_STANDARD OR CMAKE_CXX_STANDARD LESS 17)
  set(CMAKE_CXX_STANDARD 17)  # a floor: Trilinos's targets raise it where they need more
endif()
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(LAPACK REQUIRED)

if(Plinthos_ENABLE_TRILINOS)
  include(${CMAKE_CURRENT_LIST_DIR}/Trilinos.cmake)
  find_package(Tpetra REQUIRED CONFIG HINTS ${Trilinos_ROOT} ${Trilinos_DIR}/../Tpetra)
  plinthos_find_trilinos(Belos REQUIRED)
  set(plinthos_packages Belos)
  foreach(package Ifpack2 Xpetra)
    plinthos_find_trilinos(${package} QUIET)
    if(${package}_FOUND)
      list(APPEND plinthos_packages ${package})
    endif()
  endforeach()
  message(STATUS "Plinthos: building on ${Tpetra_DIR}, with ${plinthos_packages}")
  set(Trilinos_LIBRARIES ${Ifpack2_LIBRARIES} ${Belos_LIBRARIES} ${Xpetra_LIBRARIES} ${Tpetra_LIBRARIES})
  set(Trilinos_INCLUDE_DIRS ${Tpetra_INCLUDE_DIRS})  # from Trilinos 14 on, the targets carry them
endif()

# From Trilinos 14 on, finding Tpetra has found its Kokkos. Before that, Kokkos lies beside it, and
# only its variables are of use: Debian's Kokkos::kokkos names a folder that does not exist.
if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos REQUIRED CONFIG HINTS ${Tpetra_DIR}/..)
endif()
if(NOT Kokkos_LIBRARIES)
  set(Kokkos_LIBRARIES Kokkos::kokkos)
endif()
# What nvcc_wrapper needs for a Trilinos 13 with CUDA. Later targets carry it themselves.
separate_arguments(plinthos_kokkos_flags UNIX_COMMAND "${Tpetra_CXX_FLAGS} ${Kokkos_CXX_FLAGS}")
list(FILTER plinthos_kokkos_flags INCLUDE REGEX "^--?(expt-|extended-lambda|arch=)")
list(REMOVE_DUPLICATES plinthos_kokkos_flags)

if(Plinthos_ENABLE_CUDA)
  include(${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake)
else()
  message(STATUS "Plinthos: building the host back end alone: no nvcc, or Plinthos_ENABLE_CUDA is off")
endif()

add_library(plinthos_warnings INTERFACE)
target_compile_options(plinthos_warnings INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wshadow>
  $<$<COMPILE_LANGUAGE:CUDA>:-Werror=cross-execution-space-call>)
if(Plinthos_WARNINGS_AS_ERRORS)
  target_compile_options(plinthos_warnings INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
endif()
