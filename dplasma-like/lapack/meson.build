lapack_sources = files('routines.cpp', 'service.cpp')
