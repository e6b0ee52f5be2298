target_sources(plinthos_core PRIVATE host_matrix.cpp input_checks.cpp)
plinthos_engine_sources(apply.cpp block_diagonal.cpp components.cpp examine.cpp filter.cpp fixed_rows.cpp ghosts_last.cpp import.cpp matrix.cpp pack.cpp pack_steps.cpp pattern.cpp
                        product.cpp regroup.cpp remote_rows.cpp residual.cpp transpose.cpp vectors.cpp)
plinthos_engine_sources(lanczos.cpp subset.cpp sum.cpp)
