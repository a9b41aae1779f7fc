wide_jdf = custom_target('wide.jdf', output: 'wide.jdf', capture: true,
  command: find_program('graphs/write-wide-graph'))
test_graphs = [jdf.process(wide_jdf)]
foreach name : ['affine', 'beside', 'broken', 'deriving', 'each', 'elements', 'elimination', 'fan',
                'generic', 'guarded', 'halves', 'handover', 'hoard', 'in_place', 'lingering',
                'names', 'pipeline', 'relay', 'sharing', 'spaces', 'spread', 'untyped']
  test_graphs += jdf.process('graphs' / name + '.jdf')
endforeach

runtime_tests = executable('runtime_tests', test_graphs,
  'async_test.cpp', 'cores_test.cpp', 'data_test.cpp', 'derived_test.cpp', 'device_parts_test.cpp',
  'execution_test.cpp', 'failure_test.cpp', 'language_test.cpp', 'messages_test.cpp',
  'nested_test.cpp', 'parts_test.cpp', 'scheduling_test.cpp', 'soak_test.cpp', 'submatrix_test.cpp',
  mpi_dep.found() ? 'mpi_test.cpp' : [],
  dependencies: [test_dep, furl_private_dep, mpi_dep, dependency('openblas')],
  override_options: quick_build)

# The suite 'core' is what tools/test also runs under the sanitizers.
test('runtime', runtime_tests, suite: ['unit', 'core'], timeout: 300)

test('soak', runtime_tests, args: '[soak]', suite: 'unit', timeout: 300)

core_tests = [runtime_tests]
if cuda_dep.found()
  subdir('device')
  core_tests += [gpu_tests, fake_gpu_libs]
endif
subdir('insert')
subdir('random')
subdir('reductions')
subdir('scheduling')
alias_target('core-tests', core_tests)

subdir('check')
subdir('compat')
subdir('faults')

if not mpi_dep.found()
  subdir_done()
endif

test('runtime without a launcher', runtime_tests, args: '[alone]', suite: 'unit')

# name: [suite, ranks, arguments of the tests]
runs = {
  'on 2 ranks': ['core', '2', []],
  'on 3 ranks': ['mpi', '3', []],
  'on 6 ranks': ['full', '6', []],
  'after plain MPI_Init': ['core', '3', '[plain-init]'],
  'with MPI_Finalize during an action': ['mpi', '2', '[early-finalize]'],
  'on some ranks': ['mpi', '3', '[some-ranks]'],
  'on two communicators': ['core', '4', '[two-communicators]'],
  'all-to-all': ['mpi', '4', '[all-to-all]'],
  'with a slow consumer': ['mpi', '2', '[slow-consumer]'],
  'with a slow leaf': ['mpi', '4', '[slow-leaf]'],
  'with many pending messages': ['mpi', '2', '[many-pending]'],
  'with a 3 GB tile': ['full', '2', '[huge-tile]'],
}
foreach transport : ['shm', 'shm-copy', 'tcp']
  foreach name, run : runs
    test('runtime @0@, @1@'.format(name, transport), mpi_run,
      args: [transport, run[1], runtime_tests, '--use-colour', 'no', run[2]],
      suite: run[0] == 'core' ? ['core', 'mpi'] : run[0], is_parallel: false, timeout: 150)
  endforeach
endforeach

test('soak on 2 ranks', mpi_run, args: ['shm', '2', runtime_tests, '--use-colour', 'no', '[soak]'],
  env: {'MPI_RUN_SECONDS': '300'}, suite: 'full', is_parallel: false, timeout: 310)

test('actions and views on 4 ranks', mpi_run,
  args: ['shm', '4', runtime_tests, '--use-colour', 'no', '[async],[submatrix]'],
  suite: ['core', 'mpi'], is_parallel: false, timeout: 150)

foreach binding : ['none', 'core:overload-allowed', 'socket:overload-allowed']
  test('cores with --bind-to ' + binding.split(':')[0], mpi_run,
    args: ['shm', '2', '--bind-to', binding, runtime_tests, '[cores]'],
    suite: 'mpi', is_parallel: false, timeout: 150)
endforeach
test('cores under taskset', find_program('under-taskset'),
  args: [mpi_run.full_path(), runtime_tests],
  suite: 'mpi', is_parallel: false, timeout: 150)

mpi_compiler = find_program('mpicxx', required: false)
if mpi_compiler.found()
  test('all headers compile together', find_program('all-headers'), args: mpi_compiler.full_path(),
    suite: 'unit', timeout: 120)
endif
