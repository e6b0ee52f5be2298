target_sources(plinthos_core PRIVATE amgx_binary.cpp amgx_extension.cpp binary_file.cpp config_text.cpp
                                     line_reader.cpp matrix_market.cpp matrix_market_writer.cpp
                                     number.cpp output_file.cpp petsc_binary.cpp rearrange.cpp
                                     system_files.cpp write_system.cpp)
