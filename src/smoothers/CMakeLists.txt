plinthos_engine_sources(braess_sarazin.cpp colouring.cpp multicolour.cpp polynomial.cpp
                        relaxation.cpp scaling.cpp schwarz.cpp spectral_radius.cpp)
