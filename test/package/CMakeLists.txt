# An application outside Plinthos, which .ci/package builds against an installed copy.
cmake_minimum_required(VERSION 3.25)
project(PlinthosUser LANGUAGES C CXX)
enable_testing()

find_package(Plinthos 0.1 REQUIRED)

# Every public header compiles from the installed tree.
set(public ${CMAKE_CURRENT_SOURCE_DIR}/../../src/trilinos)
file(GLOB headers RELATIVE ${public} ${public}/Plinthos_*.hpp)
list(TRANSFORM headers REPLACE "(.+)" "#include <\\1>\n")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp ${headers})
add_library(headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
target_link_libraries(headers PRIVATE Plinthos::plinthos)

add_executable(by_name by_name.cpp)
target_link_libraries(by_name PRIVATE Plinthos::plinthos)
target_link_options(by_name PRIVATE LINKER:--as-needed)
add_test(NAME by_name COMMAND by_name)

find_package(MPI REQUIRED COMPONENTS C)
add_executable(relinked ../../example/amgx/distributed.c)
target_link_libraries(relinked PRIVATE Plinthos::amgx MPI::MPI_C m)
add_test(NAME relinked COMMAND relinked)
