plinthos_engine_sources(braess_sarazin.cpp colouring.cpp multicolour.cpp polynomial.cpp
                        scaling.cpp schwarz.cpp)
