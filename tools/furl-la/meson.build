# The loops over entries.
furl_la_matrices = static_library('furl_la_matrices', 'matrix.cpp', 'view.cpp',
  dependencies: furl_la_private_dep,
  override_options: ['optimization=2'],
)

# All but main(), so that the tests can run many routines in one launch.
furl_la_jobs = static_library('furl_la_jobs',
  'asymmetry.cpp',
  'auxiliary_drivers.cpp',
  'blas_drivers.cpp',
  'checks.cpp',
  'cholesky_drivers.cpp',
  'job.cpp',
  'lu_drivers.cpp',
  'mixed_drivers.cpp',
  'operand.cpp',
  'options.cpp',
  'progress_line.cpp',
  'qr_drivers.cpp',
  'report.cpp',
  'routines.cpp',
  'shape.cpp',
  'terminal.cpp',
  'tune/candidates.cpp',
  'tune/command.cpp',
  'tune/findings.cpp',
  'tune/race.cpp',
  'tune/search.cpp',
  'tune/workloads.cpp',
  jdf.process('mirror.jdf', 'tune/update.jdf'),
  link_with: furl_la_matrices,
  dependencies: [furl_la_private_dep, cxxopts_dep, dependency('nlohmann_json')],
  # None of this is timed, and optimising it would double the time it takes to compile.
  override_options: ['optimization=1'],
)
furl_la_jobs_dep = declare_dependency(
  link_with: furl_la_jobs, include_directories: '.', dependencies: furl_la_private_dep)

furl_la_exe = executable('furl-la', 'main.cpp',
  include_directories: furl_private_include,
  dependencies: furl_la_jobs_dep,
  override_options: ['optimization=1'],
  kwargs: installed_program,
)
