plinthos_engine_sources(aggregates.cpp constraints.cpp couplings.cpp independent_set.cpp interpolation.cpp
                        mass.cpp near_nullspace.cpp pairwise.cpp smoothed_prolongator.cpp splitting.cpp truncation.cpp)
