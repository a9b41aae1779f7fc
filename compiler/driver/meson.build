driver_sources = files(
  'analyse.cpp',
  'build.cpp',
  'command.cpp',
  'compile.cpp',
  'from_loops.cpp',
  'inspect.cpp',
  'main.cpp',
  'nvcc.cpp',
  'ptgpp.cpp',
  'toolchain.cpp',
)
