add_library(plinthos_test_support STATIC support/main.cpp support/models.cpp)
target_include_directories(plinthos_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(plinthos_test_support PUBLIC plinthos GTest::gtest PRIVATE plinthos_warnings)

foreach(folder engine solver io gallery trilinos amgx driver)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
