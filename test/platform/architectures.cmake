# The CUDA architectures are Kokkos's, else the machine's, else a portable set.
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/CudaArchitectures.cmake)

function(expect kokkos gpus expected)
  plinthos_cuda_architectures(found "${kokkos}" "${gpus}")
  if(NOT found STREQUAL expected)
    message(FATAL_ERROR "Kokkos's '${kokkos}' and GPUs '${gpus}' gave '${found}', not '${expected}'")
  endif()
endfunction()

expect("ZEN3;AMPERE80" "9.0\n" 80)
expect(BLACKWELL100 "" 100)
expect(ZEN3 "8.0\n8.0\n12.0\n" "80;120")
expect("" "" "75-real;80-real;90")
expect("" "Failed to initialize NVML: Driver/library version mismatch\nNVML library version: 535.104\n"
       "75-real;80-real;90")
