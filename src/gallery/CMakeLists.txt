target_sources(plinthos PRIVATE assembly.cpp diffusion.cpp elements.cpp flow.cpp gallery.cpp
                                shuffle.cpp)
