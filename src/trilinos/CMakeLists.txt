
target_sources(plinthos PRIVATE
  array_input.cpp assembler.cpp box_grid.cpp configuration.cpp fingerprint.cpp instantiations.cpp
  local_blocks.cpp parameters.cpp solve_record.cpp stencil_matrix.cpp)
target_include_directories(plinthos PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)

# A program that only asks Belos's factory for "Plinthos" uses no symbol of the library, and
# --as-needed would drop it.
target_link_options(plinthos INTERFACE
  "LINKER:--push-state,--no-as-needed,$<TARGET_LINKER_FILE:Plinthos::plinthos>,--pop-state")
