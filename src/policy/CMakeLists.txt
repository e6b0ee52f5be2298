target_sources(plinthos_core PRIVATE customise.cpp fallback_chain.cpp plan.cpp presets.cpp reuse.cpp)
