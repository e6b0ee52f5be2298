plinthos_test(io SOURCES other_formats.cpp reading.cpp writing.cpp)
