la_sources += files('auxiliary.cpp', 'blocks.cpp', 'norms.cpp', 'pieces.cpp')
la_graphs += files('each_tile.jdf', 'transfer.jdf')
