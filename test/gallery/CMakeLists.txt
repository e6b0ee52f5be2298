plinthos_test(gallery SOURCES gallery.cpp meshes.cpp)
