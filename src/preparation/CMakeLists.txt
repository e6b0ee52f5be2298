plinthos_engine_sources(
  asymmetry.cpp block_size.cpp clean_matrix.cpp curl_curl_probe.cpp de_rham_import.cpp
  decoupling.cpp element_search.cpp elimination.cpp flow_search.cpp node_recovery.cpp
  prepared_system.cpp pressure_search.cpp split_facts.cpp symmetrising_scale.cpp)
