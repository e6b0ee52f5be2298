target_sources(plinthos_core PRIVATE caller_ids.cpp fingerprint.cpp reblocking.cpp session.cpp)

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(plinthos_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
