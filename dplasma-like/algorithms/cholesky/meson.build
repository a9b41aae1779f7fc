la_sources += files('cholesky.cpp')
la_graphs += files('diagonal.jdf', 'inverse.jdf', 'potrf.jdf')
