# PETSc's plug-in, if pkg-config finds a PETSc with real doubles: in PETSC_DIR, or on its own path.
include(CheckSymbolExists)
list(PREPEND CMAKE_PREFIX_PATH $ENV{PETSC_DIR}/$ENV{PETSC_ARCH})
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_search_module(PETSC QUIET IMPORTED_TARGET GLOBAL PETSc>=3.18 petsc>=3.18)
endif()
if(PETSC_FOUND)
  set(CMAKE_REQUIRED_INCLUDES ${PETSC_INCLUDE_DIRS})
  check_symbol_exists(PETSC_USE_REAL_DOUBLE petscconf.h plinthos_petsc_has_doubles)
  check_symbol_exists(PETSC_USE_COMPLEX petscconf.h plinthos_petsc_is_complex)
endif()
if(NOT plinthos_petsc_has_doubles OR plinthos_petsc_is_complex)
  message(STATUS "Plinthos: no plug-in for PETSc: found no PETSc 3.18 or later with real doubles")
  return()
endif()
message(STATUS "Plinthos: building the plug-in for PETSc ${PETSC_VERSION}")

add_library(plinthos_petsc SHARED arrays.cpp hints.cpp ksp.cpp matrix.cpp options.cpp pc.cpp
                                  preconditioner.cpp stopping.cpp)
set_target_properties(plinthos_petsc PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(plinthos_petsc PRIVATE plinthos_core PkgConfig::PETSC plinthos_warnings)
# PetscFinalize closes the library, while the core still has work to do at the process's exit.
target_link_options(plinthos_petsc PRIVATE LINKER:-z,nodelete)
