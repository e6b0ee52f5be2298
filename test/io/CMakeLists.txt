plinthos_test(io SOURCES reading.cpp writing.cpp)
