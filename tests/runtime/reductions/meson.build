reduction_tests = executable('reduction_tests',
  jdf.process('folding.jdf', 'miswired.jdf', 'operands.jdf', 'quartered.jdf'),
  'reductions_test.cpp',
  dependencies: [test_dep, furl_private_dep, dependency('nlohmann_json')],
  override_options: quick_build)
core_tests += reduction_tests
test('reductions', reduction_tests, suite: ['unit', 'core'], timeout: 120)

if mpi_dep.found()
  foreach ranks, transport : {'2': 'shm', '4': 'tcp'}
    test('reductions on @0@ ranks'.format(ranks), mpi_run,
      args: [transport, ranks, reduction_tests, '--use-colour', 'no', '~[one-rank]'],
      suite: 'mpi', is_parallel: false, timeout: 150)
  endforeach
endif
