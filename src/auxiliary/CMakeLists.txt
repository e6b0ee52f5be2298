plinthos_engine_sources(auxiliary_space.cpp curl_space.cpp nodal_spaces.cpp nodal_transfer.cpp smoothed_space.cpp)
