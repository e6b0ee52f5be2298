# Enables CUDA, for the architectures that the user, Kokkos or this machine's GPUs ask for.

include(${CMAKE_CURRENT_LIST_DIR}/CudaArchitectures.cmake)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE gpus ERROR_QUIET)
  plinthos_cuda_architectures(architectures "${Kokkos_ARCH}" "${gpus}")
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "CUDA architectures")
endif()
set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)
find_package(CUDAToolkit 12.0 REQUIRED)
message(STATUS "Plinthos: building the host and CUDA back ends (sm ${CMAKE_CUDA_ARCHITECTURES})")
