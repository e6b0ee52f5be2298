target_sources(plinthos_core PRIVATE communicator.cpp environment.cpp ghost_plan.cpp mpi_wire.cpp
                                     partition.cpp transport_choice.cpp)
plinthos_engine_sources(halo.cpp localize.cpp transport.cpp)
target_sources(plinthos_host PRIVATE host_transport.cpp)
if(NOT Plinthos_ENABLE_CUDA)
  return()
endif()

target_sources(plinthos_cuda PRIVATE cuda_transport.cu nccl_transport.cu)
find_path(NCCL_INCLUDE_DIR nccl.h HINTS ${NCCL_ROOT} ENV NCCL_ROOT ${CUDAToolkit_INCLUDE_DIRS}
          PATH_SUFFIXES include)
if(NCCL_INCLUDE_DIR)
  find_library(NCCL_LIBRARY nccl HINTS ${NCCL_INCLUDE_DIR}/.. PATH_SUFFIXES lib lib64)
  cmake_path(GET NCCL_LIBRARY PARENT_PATH folder)
  target_sources(plinthos_cuda PRIVATE nccl_clique.cu)
  set_source_files_properties(nccl_clique.cu nccl_transport.cu TARGET_DIRECTORY plinthos_cuda
                              PROPERTIES INCLUDE_DIRECTORIES ${NCCL_INCLUDE_DIR} COMPILE_DEFINITIONS
                              "PLINTHOS_HAS_NCCL;PLINTHOS_NCCL_FOLDER=\"${folder}\"")
  target_link_libraries(plinthos_core PRIVATE ${CMAKE_DL_LIBS})
  message(STATUS "Plinthos: building with the NCCL in ${NCCL_INCLUDE_DIR}")
else()
  message(STATUS "Plinthos: building without NCCL: set NCCL_ROOT for speed on several GPUs")
endif()
