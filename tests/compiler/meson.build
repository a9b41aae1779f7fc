front_end_test = executable('front_end_test',
  'front_end.cpp', 'syntax/diagnostics_test.cpp', 'syntax/parse_test.cpp',
  'analysis/bodies_test.cpp', 'analysis/check_test.cpp', 'analysis/resolve_test.cpp',
  dependencies: [analysis_dep, test_dep], override_options: quick_build)
test('front end', front_end_test, suite: 'unit')

test('furlc commands', find_program('furlc-commands'), args: furlc, depends: furl_lib,
  suite: 'unit', timeout: 120)

steps_test = executable('steps_test', 'emit/steps_test.cpp',
  jdf.process('emit/graphs/delegate.jdf', 'emit/graphs/halves.jdf', 'emit/graphs/offload.jdf'),
  dependencies: [furl_dep, test_dep], override_options: quick_build)
test('generated steps', steps_test, suite: 'unit')
if mpi_dep.found()
  test('generated steps on 3 ranks', mpi_run, args: ['shm', '3', steps_test],
    suite: 'mpi', is_parallel: false, timeout: 150)
endif
