scalapack_sources = files('call.cpp', 'cholesky.cpp', 'distribution.cpp', 'lu.cpp', 'pblas.cpp',
  'processes.cpp', 'qr.cpp', 'redistribute.cpp')
