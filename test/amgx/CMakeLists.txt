plinthos_test(amgx SOURCES configuration.cpp life.cpp promises.cpp BOTH_BACKENDS)
plinthos_test(amgx_uploads SOURCES uploads.cpp RANKS 1 3 BOTH_BACKENDS)
target_link_libraries(test_amgx PRIVATE plinthos_amgx plinthos_amgx_config)
target_link_libraries(test_amgx_uploads PRIVATE plinthos_amgx)
