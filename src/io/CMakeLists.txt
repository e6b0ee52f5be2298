target_sources(plinthos PRIVATE ../sparse/host_matrix.cpp number.cpp)
