target_sources(plinthos PRIVATE communicator.cpp)
