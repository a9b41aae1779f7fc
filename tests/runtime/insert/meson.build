insert_tests = executable('insert_tests', jdf.process('../graphs/relay.jdf'),
  'failure_test.cpp', 'random_test.cpp', 'tasks_test.cpp', mpi_dep.found() ? 'messages_test.cpp' : [],
  dependencies: [test_dep, furl_dep, mpi_dep], override_options: quick_build)
core_tests += insert_tests
test('insertion', insert_tests, suite: ['unit', 'core'], timeout: 120)
test('insertion with many seeds', insert_tests, args: '[many-seeds]', suite: 'full', timeout: 600)

if not mpi_dep.found()
  subdir_done()
endif

# name: [suite, transport, ranks, arguments of the tests]
foreach name, run : {
  'on 2 ranks': ['core', 'shm', '2', []],
  'on 3 ranks': ['full', 'shm-copy', '3', []],
  'on 4 ranks': ['mpi', 'tcp', '4', []],
  'on 7 ranks': ['full', 'shm', '7', []],
  'with many seeds on 2 ranks': ['full', 'shm', '2', '[many-seeds]'],
  'with many seeds on 4 ranks': ['full', 'shm', '4', '[many-seeds]'],
  'with messages after MPI_Init': ['mpi', 'shm', '3', '[single]'],
  'with messages, serialised': ['core', 'shm-copy', '3', '[serialized]'],
  'with messages in the background': ['mpi', 'shm', '3', '[multiple]'],
}
  test('insertion ' + name, mpi_run, args: [run[1], run[2], insert_tests, '--use-colour', 'no', run[3]],
    env: {'MPI_RUN_SECONDS': run[0] == 'full' ? '500' : '120'},
    suite: run[0] == 'core' ? ['core', 'mpi'] : run[0], is_parallel: false, timeout: 530)
endforeach
