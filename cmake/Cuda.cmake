# Enables CUDA.

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "CUDA architectures")
endif()
set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)
find_package(CUDAToolkit 12.0 REQUIRED)
message(STATUS "Plinthos: building the host and CUDA back ends (sm ${CMAKE_CUDA_ARCHITECTURES})")
