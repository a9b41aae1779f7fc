la_sources += files('product.cpp', 'triangular.cpp')
la_graphs += files('product.jdf', 'scale.jdf', 'trmm.jdf', 'trsm.jdf')
