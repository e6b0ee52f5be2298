find_package(ZLIB REQUIRED)
target_link_libraries(plinthos_core PRIVATE ZLIB::ZLIB)
target_sources(plinthos_core PRIVATE amgx_binary.cpp amgx_extension.cpp binary_file.cpp config_text.cpp
                                     foreign_formats.cpp fortran_fields.cpp gather.cpp
                                     harwell_boeing.cpp hypre_ij.cpp input_file.cpp line_reader.cpp
                                     matrix_market.cpp matrix_market_writer.cpp number.cpp
                                     output_file.cpp petsc_binary.cpp petsc_file.cpp
                                     rectangle_file.cpp system_files.cpp text_formats.cpp
                                     text_matrix.cpp vector_file.cpp write_system.cpp)
