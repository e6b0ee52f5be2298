plinthos_test(session SOURCES adjoints.cpp fingerprint.cpp session.cpp BOTH_BACKENDS RANKS 1 3)
