la_test_sources += files()
