# An application outside Plinthos, which .ci/package builds against each form of it.
cmake_minimum_required(VERSION 3.25)
project(PlinthosUser LANGUAGES C CXX)
enable_testing()

if(PLINTHOS_URL)
  include(FetchContent)
  FetchContent_Declare(Plinthos GIT_REPOSITORY ${PLINTHOS_URL} GIT_TAG ${PLINTHOS_COMMIT})
  FetchContent_MakeAvailable(Plinthos)
else()
  find_package(Plinthos 0.1 REQUIRED)
endif()

add_executable(app app.cpp)
target_link_libraries(app PRIVATE Plinthos::plinthos)

target_link_options(app PRIVATE LINKER:--as-needed)
add_test(NAME app COMMAND app)

if(TARGET Plinthos::amgx)
  find_package(MPI REQUIRED COMPONENTS C)
  add_executable(relinked ../../example/amgx/distributed.c)
  target_link_libraries(relinked PRIVATE Plinthos::amgx MPI::MPI_C m)
  add_test(NAME relinked COMMAND relinked)
endif()

# Every public header compiles, and Plinthos hides none of Trilinos's components.
find_package(Trilinos REQUIRED COMPONENTS MueLu Stratimikos)
set(public ${CMAKE_CURRENT_SOURCE_DIR}/../../src/trilinos/include)
file(GLOB headers RELATIVE ${public} ${public}/Plinthos_*.hpp)
list(TRANSFORM headers REPLACE "(.+)" "#include <\\1>\n")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp ${headers}
     "int main() { Stratimikos::DefaultLinearSolverBuilder b; Stratimikos::enablePlinthos(b); }\n")
add_executable(headers EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
target_link_libraries(headers PRIVATE Plinthos::plinthos ${Trilinos_LIBRARIES})
