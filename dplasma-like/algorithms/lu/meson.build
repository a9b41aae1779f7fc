la_sources += files('exchanges.cpp', 'lu.cpp')
la_graphs += files('getrf.jdf', 'getrf_nopiv.jdf', 'laswp.jdf', 'strip_getrf.jdf')
