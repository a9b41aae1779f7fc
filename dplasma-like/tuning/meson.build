la_sources += files('in_use.cpp', 'location.cpp', 'profile.cpp', 'rules.cpp', 'tiles.cpp')
