# libplinthos_core, the object libraries in it, and how a folder adds its files to them.

include(CheckCXXCompilerFlag)

function(plinthos_library name)
  add_library(${name})
  set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_compile_features(${name} PUBLIC cxx_std_17)
  target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:plinthos_warnings>)
endfunction()

function(plinthos_object_library name)
  add_library(${name} OBJECT)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE MPI::MPI_CXX plinthos_warnings)
  target_link_libraries(plinthos_core PRIVATE $<BUILD_INTERFACE:${name}>)
endfunction()

plinthos_library(plinthos_core)
target_include_directories(plinthos_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
target_link_libraries(plinthos_core PUBLIC MPI::MPI_CXX PRIVATE LAPACK::LAPACK Threads::Threads)

check_cxx_compiler_flag(--host-only plinthos_has_nvcc_wrapper)
plinthos_object_library(plinthos_host)
foreach(target plinthos_core plinthos_host)
  target_compile_options(${target} PRIVATE ${plinthos_kokkos_flags})
  target_include_directories(${target} SYSTEM PRIVATE ${Kokkos_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE ${Kokkos_LIBRARIES})
endforeach()
if(Plinthos_ENABLE_CUDA)
  plinthos_object_library(plinthos_cuda)
  add_library(plinthos_cuda_flags INTERFACE)
  target_compile_definitions(plinthos_cuda_flags INTERFACE PLINTHOS_FOR_CUDA)
  target_compile_options(plinthos_cuda_flags INTERFACE --extended-lambda --expt-relaxed-constexpr)
  target_link_libraries(plinthos_cuda PRIVATE plinthos_cuda_flags)
  target_compile_definitions(plinthos_core PRIVATE PLINTHOS_HAS_CUDA)
  target_link_libraries(plinthos_core PRIVATE CUDA::cudart_static)
endif()

# Writes, for each file, a .cu file that includes it: CMake gives a file only one language.
function(plinthos_cuda_twins result)
  foreach(file IN LISTS ARGN)
    cmake_path(REPLACE_EXTENSION file .cu OUTPUT_VARIABLE twin)
    file(CONFIGURE OUTPUT ${twin} CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${file}\"\n")
    list(APPEND twins ${CMAKE_CURRENT_BINARY_DIR}/${twin})
  endforeach()
  set(${result} ${twins} PARENT_SCOPE)
endfunction()

# Files of the engine, which are compiled once for each back end. Any other file of the core is
# added with target_sources(plinthos_core PRIVATE ...).
function(plinthos_engine_sources)
  target_sources(plinthos_host PRIVATE ${ARGN})
  if(plinthos_has_nvcc_wrapper)  # they include nothing of Kokkos, and so need not go through nvcc
    set_source_files_properties(${ARGN} TARGET_DIRECTORY plinthos_host
                                PROPERTIES COMPILE_OPTIONS --host-only)
  endif()
  if(Plinthos_ENABLE_CUDA)
    plinthos_cuda_twins(twins ${ARGN})
    target_sources(plinthos_cuda PRIVATE ${twins})
  endif()
endfunction()
