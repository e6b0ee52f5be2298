# What `cmake --install` puts where, and the package that find_package(Plinthos) reads.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The public headers include the engine's by folder, so the whole tree keeps its shape.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/plinthos)
install(DIRECTORY src/ DESTINATION ${headers} FILES_MATCHING PATTERN *.hpp PATTERN driver EXCLUDE
        PATTERN amgx EXCLUDE)
target_compile_features(plinthos INTERFACE cxx_std_17)
install(TARGETS plinthos EXPORT Plinthos INCLUDES DESTINATION ${headers} ${headers}/trilinos)

# In a folder of their own, where they cannot shadow those of an installed AMGX.
install(DIRECTORY src/amgx/include/ DESTINATION ${headers}/amgx)
install(TARGETS plinthos_amgx EXPORT Plinthos INCLUDES DESTINATION ${headers}/amgx)
set_property(TARGET plinthos_amgx APPEND PROPERTY INSTALL_RPATH $ORIGIN)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET plinthos-solve plinthos-benchmark APPEND PROPERTY
             INSTALL_RPATH $ORIGIN/${bin_to_lib})
set_target_properties(plinthos plinthos_amgx plinthos-solve plinthos-benchmark PROPERTIES
                      INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS plinthos-solve plinthos-benchmark)
install(DIRECTORY xml-params DESTINATION ${CMAKE_INSTALL_DATADIR}/plinthos)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Plinthos)
install(EXPORT Plinthos NAMESPACE Plinthos:: FILE PlinthosTargets.cmake DESTINATION ${package})
configure_file(cmake/PlinthosConfig.cmake.in package/PlinthosConfig.cmake @ONLY)
write_basic_package_version_file(package/PlinthosConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package})
