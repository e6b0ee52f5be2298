find_package(nlohmann_json REQUIRED)
plinthos_test(driver SOURCES commands.cpp parameter_files.cpp BOTH_BACKENDS)
target_link_libraries(test_driver PRIVATE plinthos_driver nlohmann_json::nlohmann_json)
target_compile_definitions(test_driver PRIVATE PLINTHOS_SOURCE="${PROJECT_SOURCE_DIR}"
                           PLINTHOS_BIN="$<TARGET_FILE_DIR:plinthos-solve>")
add_dependencies(test_driver plinthos-solve plinthos-benchmark)

# With no GPU visible the host takes over, unless the GPU was asked for.
foreach(case "auto;Plinthos on host.* converged" "cuda;no GPU is visible")
  list(POP_FRONT case backend)
  plinthos_add_run(no_gpu.${backend} 1 env CUDA_VISIBLE_DEVICES= $<TARGET_FILE:plinthos-solve>
                   --problem=poisson7:8 --backend=${backend})
  set_tests_properties(no_gpu.${backend} PROPERTIES PASS_REGULAR_EXPRESSION "${case}")
endforeach()
