plinthos_library(plinthos)
add_library(Plinthos::plinthos ALIAS plinthos)
target_compile_options(plinthos PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${plinthos_kokkos_flags}>")
target_include_directories(plinthos SYSTEM PUBLIC ${Trilinos_INCLUDE_DIRS})
target_link_libraries(plinthos PUBLIC plinthos_core ${Trilinos_LIBRARIES})
target_sources(plinthos PRIVATE
  array_input.cpp assembler.cpp box_grid.cpp configuration.cpp fingerprint.cpp instantiations.cpp
  kokkos_lifetime.cpp local_blocks.cpp muelu_options.cpp parameters.cpp
  solve_record.cpp stencil_matrix.cpp)
set(PLINTHOS_HAS_IFPACK2 ${Ifpack2_FOUND})
configure_file(Plinthos_Config.hpp.in Plinthos_Config.hpp)
target_include_directories(plinthos PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                           $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)

# A program that only asks Belos's factory for "Plinthos" uses no symbol of the library, and the
# linker would leave it out.
if(BUILD_SHARED_LIBS)
  target_link_options(plinthos INTERFACE
    "LINKER:--push-state,--no-as-needed,$<TARGET_LINKER_FILE:Plinthos::plinthos>,--pop-state")
else()
  target_link_options(plinthos INTERFACE LINKER:--undefined=plinthos_is_enlisted)
endif()
