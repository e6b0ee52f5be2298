plinthos_test(session SOURCES fingerprint.cpp session.cpp BOTH_BACKENDS RANKS 1 3)
