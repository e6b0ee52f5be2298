add_library(plinthos_test_support STATIC support/coupled_models.cpp support/elements.cpp
                                         support/main.cpp support/models.cpp
                                         support/whitney.cpp)
target_include_directories(plinthos_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(plinthos_test_support PUBLIC plinthos_core GTest::gtest PRIVATE plinthos_warnings)

foreach(folder engine solver session io gallery platform trilinos amgx petsc driver)
  if(folder MATCHES "trilinos|driver" AND NOT Plinthos_ENABLE_TRILINOS)
    continue()
  endif()
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
