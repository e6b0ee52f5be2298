plinthos_engine_sources(build.cpp composite.cpp field_split.cpp subspace.cpp)
plinthos_engine_sources(convection_term.cpp field_method.cpp multipliers.cpp schur_inverse.cpp)
