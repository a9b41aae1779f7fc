la_sources += files('exchanges.cpp', 'lu.cpp')
la_graphs += files('getrf.jdf', 'getrf_nopiv.jdf', 'laswp.jdf', 'reorder.jdf', 'strip_getrf.jdf')
