la_sources += files('gels.cpp', 'panel_qr.cpp', 'split_steps.cpp', 'tile_qr.cpp')
# The graphs include it by its bare name, under which furlc finds it beside them. The copy lets the
# C++ compiler find it too.
la_sources += import('fs').copyfile('reduction_tree.hpp')
la_graphs += files('geqrf.jdf', 'householder.jdf', 'strip_geqrf.jdf', 'strip_unmqr.jdf',
                   'unmqr.jdf')
