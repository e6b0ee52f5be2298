target_sources(plinthos PRIVATE ../sparse/host_matrix.cpp line_reader.cpp matrix_market.cpp
                                number.cpp output_file.cpp system_files.cpp)
