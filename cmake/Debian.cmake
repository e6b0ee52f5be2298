# `cpack` makes a .deb of what is installed, for a build against Debian's own Trilinos.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME plinthos)
set(CPACK_PACKAGE_CONTACT "The Plinthos developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "trilinos-all-dev, libptscotch-dev, libopenmpi-dev")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
