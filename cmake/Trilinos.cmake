# Trilinos is found package by package. find_package(Trilinos COMPONENTS ...) settles the components
# for the whole project, and would hide those that an application asks for afterwards.

# plinthos_find_trilinos(PACKAGE [REQUIRED | QUIET]): from the same installation as Tpetra.
macro(plinthos_find_trilinos package)
  find_package(${package} ${ARGN} CONFIG PATHS ${Tpetra_DIR}/.. NO_DEFAULT_PATH)
endmacro()
