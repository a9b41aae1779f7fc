la_sources += files('cholesky.cpp')
la_graphs += files('diagonal.jdf', 'potrf.jdf')
