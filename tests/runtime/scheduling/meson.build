scheduling_tests = executable('scheduling_tests',
  jdf.process('graphs/costly.jdf', 'graphs/together.jdf', 'graphs/unordered.jdf',
              'graphs/uneven.jdf', 'graphs/unfolding.jdf', '../graphs/each.jdf', '../graphs/halves.jdf'),
  'models_test.cpp', 'policies_test.cpp', 'simulation_test.cpp', 'teams_test.cpp', 'trace_test.cpp',
  'users_policy_test.cpp',
  dependencies: [test_dep, furl_private_dep, dependency('nlohmann_json')],
  override_options: quick_build)
core_tests += scheduling_tests
test('scheduling', scheduling_tests, suite: ['unit', 'core'], timeout: 120)
test('scheduling with ten million events', scheduling_tests, args: '[ten-million]', suite: 'full',
  timeout: 600)

# Not under the sanitizers, which do not understand OpenMP's library.
fork_join_tests = executable('fork_join_tests', jdf.process('graphs/forked.jdf'),
  'fork_join_test.cpp',
  dependencies: [test_dep, furl_dep, dependency('openmp'), dependency('openblas')],
  override_options: quick_build)
test('fork-join bodies', fork_join_tests, suite: 'unit')

if mpi_dep.found()
  test('scheduling on 3 ranks', mpi_run, args: ['shm', '3', scheduling_tests, '[ranks]'],
    suite: ['core', 'mpi'], is_parallel: false, timeout: 150)
endif

foreach policy : policies
  if policy == 'steal'
    continue
  endif
  chosen = {'FURL_SCHEDULER': policy}
  test('runtime under ' + policy, runtime_tests, env: chosen,
    suite: {'multiprio': ['unit', 'core'], 'dmda': 'unit'}.get(policy, 'full'), timeout: 300)
  if mpi_dep.found()
    test('runtime under @0@ on 3 ranks'.format(policy), mpi_run, args: ['shm', '3', runtime_tests],
      env: chosen, suite: policy == 'dmdas' ? 'mpi' : 'full', is_parallel: false, timeout: 150)
  endif
endforeach
