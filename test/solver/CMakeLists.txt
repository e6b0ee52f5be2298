plinthos_test(convergence SOURCES families.cpp real_systems.cpp BOTH_BACKENDS RANKS 1 3)
plinthos_test(methods SOURCES columns.cpp methods.cpp properties.cpp reuse.cpp BOTH_BACKENDS RANKS 1 2 3 4)
plinthos_test(faults SOURCES hard_matrices.cpp honesty.cpp lifetime.cpp BOTH_BACKENDS RANKS 1 4)
plinthos_test(partitions SOURCES partitions.cpp BOTH_BACKENDS RANKS 2 3 4 8)
