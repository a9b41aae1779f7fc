check_graphs = []
foreach name : ['drawn', 'edges', 'endless', 'open_ended', 'outer', 'parsec_style', 'races',
                'regions']
  check_graphs += jdf.process(name + '.jdf')
endforeach

check_tests = executable('check_tests', check_graphs, 'check_test.cpp',
  dependencies: [test_dep, furl_dep], override_options: quick_build)

test('FURL_CHECK', check_tests, suite: 'unit', timeout: 120)
test('FURL_CHECK of large graphs', check_tests, args: '[large]', suite: 'full', timeout: 120)
if mpi_dep.found()
  test('FURL_CHECK on 3 ranks', mpi_run, args: ['shm', '3', check_tests, '--use-colour', 'no'],
    suite: 'mpi', is_parallel: false, timeout: 150)
endif
