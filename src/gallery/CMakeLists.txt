target_sources(plinthos_core PRIVATE assembly.cpp boxes.cpp diffusion.cpp elements.cpp flow.cpp gallery.cpp
                                     mesh_file.cpp mesh_problems.cpp refined_mesh.cpp shuffle.cpp
                                     simplex.cpp)
