# What `cmake --install` puts where, and the package that find_package(Plinthos) reads.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/plinthos)
set_target_properties(plinthos_core PROPERTIES EXPORT_NAME core INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS plinthos_core EXPORT Plinthos)

if(Plinthos_ENABLE_TRILINOS)
  install(DIRECTORY src/trilinos/include/ ${PROJECT_BINARY_DIR}/src/trilinos/include/
          DESTINATION ${headers}/trilinos FILES_MATCHING PATTERN *.hpp)
  set_target_properties(plinthos PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS plinthos EXPORT Plinthos INCLUDES DESTINATION ${headers}/trilinos)
endif()

if(Plinthos_ENABLE_TOOLS)
  # In a folder of their own, where they cannot shadow those of an installed AMGX.
  install(DIRECTORY src/amgx/include/ DESTINATION ${headers}/amgx)
  install(TARGETS plinthos_amgx EXPORT Plinthos INCLUDES DESTINATION ${headers}/amgx)
  set_target_properties(plinthos_amgx PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
endif()

if(TARGET plinthos-solve)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(plinthos-solve plinthos-benchmark PROPERTIES
                        INSTALL_RPATH $ORIGIN/${bin_to_lib} INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS plinthos-solve plinthos-benchmark)
endif()

# These refer to each other as they do in the source tree.
set(data ${CMAKE_INSTALL_DATADIR}/plinthos)
install(DIRECTORY docs example xml-params DESTINATION ${data})
install(FILES cmake/AddRun.cmake cmake/Trilinos.cmake DESTINATION ${data}/cmake)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Plinthos)
install(EXPORT Plinthos NAMESPACE Plinthos:: FILE PlinthosTargets.cmake DESTINATION ${package})
configure_file(cmake/PlinthosConfig.cmake.in package/PlinthosConfig.cmake @ONLY)
write_basic_package_version_file(package/PlinthosConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package})
