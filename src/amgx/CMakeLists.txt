find_package(nlohmann_json 3.11 REQUIRED)

# AMGX's configurations, which plinthos-solve reads too.
add_library(plinthos_amgx_config STATIC config.cpp keys.cpp methods.cpp plan.cpp syntax.cpp)
target_link_libraries(plinthos_amgx_config PUBLIC plinthos_core
                      PRIVATE nlohmann_json::nlohmann_json plinthos_warnings)

add_library(plinthos_amgx SHARED
            api_config.cpp api_files.cpp api_library.cpp api_matrix.cpp api_missing.cpp
            api_signals.cpp api_solver.cpp calls.cpp device.cpp download.cpp files.cpp laplacian.cpp
            matrix.cpp properties.cpp resources.cpp row_layout.cpp solver.cpp statistics.cpp
            upload.cpp vector.cpp)
add_library(Plinthos::amgx ALIAS plinthos_amgx)
set_target_properties(plinthos_amgx PROPERTIES EXPORT_NAME amgx)
set_target_properties(plinthos_amgx plinthos_amgx_config PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_include_directories(plinthos_amgx PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(plinthos_amgx PRIVATE PLINTHOS_VERSION="${PROJECT_VERSION}")
target_link_libraries(plinthos_amgx PRIVATE plinthos_amgx_config plinthos_warnings)
if(Plinthos_ENABLE_CUDA)
  target_compile_definitions(plinthos_amgx PRIVATE PLINTHOS_HAS_CUDA)
  target_link_libraries(plinthos_amgx PRIVATE CUDA::cudart_static)
endif()
