target_sources(plinthos_core PRIVATE amgx_binary.cpp amgx_extension.cpp binary_file.cpp config_text.cpp
                                     gather.cpp line_reader.cpp matrix_market.cpp matrix_market_writer.cpp
                                     number.cpp output_file.cpp petsc_binary.cpp
                                     petsc_file.cpp rectangle_file.cpp system_files.cpp vector_file.cpp
                                     write_system.cpp)
