plinthos_engine_sources(
  aggregates.cpp aggregation_coarseners.cpp coarsener.cpp constraints.cpp galerkin_coarsener.cpp
  given_transfers.cpp independent_set.cpp interpolation.cpp near_nullspace.cpp pairwise.cpp
  problem.cpp reference_diagonal.cpp schur_approximation.cpp smoothed_prolongator.cpp strength.cpp
  continuous_space.cpp embedded_space.cpp stretched_strength.cpp tied_nodes.cpp truncation.cpp
  vertex_space.cpp)
plinthos_engine_sources(free_field.cpp given_fields.cpp pressure_coarsener.cpp split_system.cpp)
