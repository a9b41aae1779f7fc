la_sources += files('mixed.cpp')
