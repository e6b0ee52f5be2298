# plinthos_cuda_architectures(RESULT KOKKOS_ARCH GPUS): Kokkos's NVIDIA architecture, else those of
# the GPUs that nvidia-smi listed, else a portable set.
function(plinthos_cuda_architectures result kokkos_arch gpus)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" present "${gpus}")
  if(kokkos_arch MATCHES "(PASCAL|VOLTA|TURING|AMPERE|ADA|HOPPER|BLACKWELL)([0-9]+)")
    set(architectures ${CMAKE_MATCH_2})
  elseif(present)
    string(REGEX REPLACE "[.\n]" "" architectures "${present}")
    list(REMOVE_DUPLICATES architectures)
  else()
    # Machine code for Turing, Ampere (which Ada runs too) and Hopper, and PTX for later GPUs.
    set(architectures 75-real 80-real 90)
  endif()
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()
