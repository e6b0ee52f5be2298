plinthos_test(amgx SOURCES configuration.cpp life.cpp promises.cpp BOTH_BACKENDS)
target_link_libraries(test_amgx PRIVATE plinthos_amgx plinthos_amgx_config)

plinthos_test(amgx_uploads SOURCES uploads.cpp BOTH_BACKENDS RANKS 1 3)
target_link_libraries(test_amgx_uploads PRIVATE plinthos_amgx)

add_library(amgx_front OBJECT front.cpp ../fronts/front.cpp)
target_link_libraries(amgx_front PUBLIC plinthos_amgx PRIVATE plinthos_test_support plinthos_warnings)
plinthos_test(amgx_faults SOURCES ../fronts/faults.cpp BOTH_BACKENDS)
plinthos_test(amgx_ranks SOURCES ../fronts/ranks.cpp BOTH_BACKENDS RANKS 1 4)
plinthos_test(amgx_assembled SOURCES ../fronts/assembled.cpp BOTH_BACKENDS RANKS 1 3)
foreach(program amgx_assembled amgx_faults amgx_ranks)
  target_link_libraries(test_${program} PRIVATE amgx_front)
  target_compile_options(test_${program} PRIVATE -O0)  # the library does the work
endforeach()
