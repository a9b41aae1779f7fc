la_sources += files()
la_graphs += files()
