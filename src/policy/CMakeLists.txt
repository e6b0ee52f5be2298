target_sources(plinthos_core PRIVATE auxiliary_method.cpp coupled.cpp customise.cpp fallback_chain.cpp plan.cpp
                                     presets.cpp reuse.cpp tuning.cpp)
target_sources(plinthos_core PRIVATE cost_model.cpp outlook.cpp)
