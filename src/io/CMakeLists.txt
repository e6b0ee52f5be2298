target_sources(plinthos PRIVATE  line_reader.cpp matrix_market.cpp
                                number.cpp output_file.cpp system_files.cpp)
