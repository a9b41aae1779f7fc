la_sources += files('cholesky.cpp', 'split_steps.cpp')
la_graphs += files('potrf.jdf', 'potrs.jdf', 'split_solve.jdf', 'split_update.jdf')
