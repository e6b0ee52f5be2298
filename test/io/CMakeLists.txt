plinthos_test(io SOURCES other_formats.cpp reading.cpp text_formats.cpp writing.cpp)
find_package(ZLIB REQUIRED)
target_link_libraries(test_io PRIVATE ZLIB::ZLIB)
