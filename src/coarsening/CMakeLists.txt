plinthos_engine_sources(aggregates.cpp couplings.cpp independent_set.cpp interpolation.cpp
                        mass.cpp near_nullspace.cpp smoothed_prolongator.cpp)
