plinthos_library(plinthos)
add_library(Plinthos::plinthos ALIAS plinthos)
target_compile_options(plinthos PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${plinthos_kokkos_flags}>")
target_include_directories(plinthos SYSTEM PUBLIC ${Trilinos_INCLUDE_DIRS})
target_link_libraries(plinthos PUBLIC MPI::MPI_CXX ${Trilinos_LIBRARIES} PRIVATE plinthos_core)
target_sources(plinthos PRIVATE
  belos_registry.cpp  # before instantiations.cpp, for the reason that it gives
  array_input.cpp assembler.cpp box_grid.cpp configuration.cpp details.cpp instantiations.cpp
  kokkos_lifetime.cpp list_file.cpp local_blocks.cpp muelu_names.cpp muelu_options.cpp parameters.cpp
  refmaxwell_list.cpp solve_record.cpp solver_list.cpp stencil_matrix.cpp utf8_yaml.cpp
  valid_list.cpp xpetra_objects.cpp)
if(Xpetra_FOUND)
  set_source_files_properties(xpetra_objects.cpp PROPERTIES COMPILE_DEFINITIONS PLINTHOS_HAS_XPETRA)
endif()

# An application sees include/ alone. Code that uses the rest links plinthos_core as well.
set(PLINTHOS_HAS_IFPACK2 ${Ifpack2_FOUND})
configure_file(include/Plinthos_Config.hpp.in include/Plinthos_Config.hpp)
target_include_directories(plinthos PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                           $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>)

# A program that only asks Belos's factory for "Plinthos" uses no symbol of the library, and the
# linker would leave it out.
if(BUILD_SHARED_LIBS)
  target_link_options(plinthos INTERFACE
    "LINKER:--push-state,--no-as-needed,$<TARGET_LINKER_FILE:Plinthos::plinthos>,--pop-state")
else()
  target_link_options(plinthos INTERFACE LINKER:--undefined=plinthos_is_enlisted)
endif()
