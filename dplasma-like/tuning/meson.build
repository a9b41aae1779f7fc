la_sources += files('rules.cpp')
