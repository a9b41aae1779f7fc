# What the tests call directly.
furl_la_checks = static_library('furl_la_checks',
  'measures.cpp',
  'operand.cpp',
  'residuals.cpp',
  'shape.cpp',
  jdf.process('fill.jdf', 'mirror.jdf'),
  dependencies: furl_la_private_dep,
)
furl_la_checks_dep = declare_dependency(
  link_with: furl_la_checks, include_directories: '.', dependencies: furl_la_private_dep)

furl_la_exe = executable('furl-la',
  'cholesky_drivers.cpp',
  'job.cpp',
  'main.cpp',
  'options.cpp',
  'progress_line.cpp',
  'report.cpp',
  'routines.cpp',
  'terminal.cpp',
  dependencies: [furl_la_checks_dep, cxxopts_dep, dependency('nlohmann_json')],
  # None of this is timed, and optimising it would double the time it takes to compile.
  override_options: ['optimization=1'],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)
