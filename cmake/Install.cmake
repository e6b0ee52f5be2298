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
  # The second path is for a program that loads it by a link in the folder below.
  set_target_properties(plinthos_amgx PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/../../.."
                        INSTALL_RPATH_USE_LINK_PATH ON)

  # A folder for AMGX_DIR, in the shapes that AMGX's clients look for: PETSc links -lamgx, most
  # others link -lamgxsh, and pyamgx looks for that in build/.
  set(links ${PROJECT_BINARY_DIR}/amgx-links)
  file(MAKE_DIRECTORY ${links}/lib)
  foreach(name amgxsh amgx plinthos_amgx)
    file(CREATE_LINK ../../../libplinthos_amgx.so ${links}/lib/lib${name}.so SYMBOLIC)
  endforeach()
  file(CREATE_LINK lib ${links}/build SYMBOLIC)
  install(DIRECTORY ${links}/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/plinthos/amgx)
  install(DIRECTORY src/amgx/include DESTINATION ${CMAKE_INSTALL_LIBDIR}/plinthos/amgx)
endif()

if(TARGET plinthos_petsc)
  set_target_properties(plinthos_petsc PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS plinthos_petsc)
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
