# Optimised, since the tests would spend their time in its loops.
la_support_dep = declare_dependency(
  link_with: static_library('la_test_support', 'support/hard_matrices.cpp', 'support/reference.cpp',
    dependencies: [furl_la_private_dep, blas_deps]),
  include_directories: '.',
  dependencies: [furl_la_private_dep, blas_deps])

la_test_sources = []
foreach family : ['auxiliary', 'blas', 'cholesky', 'io', 'kernels', 'lu', 'mixed', 'qr']
  subdir(family)
endforeach

# The tags say where a test runs. All but the hidden ones run on the cores, and [anywhere] and [gpu]
# on the CUDA double. [alone] needs a single rank, and [full] runs only in that suite, everywhere.
la_tests = executable('la_tests', la_test_sources,
  dependencies: [test_dep, la_support_dep],
  override_options: quick_build,
)
on_cores = {'FURL_GPUS': '0'}
test('dense library', la_tests, env: on_cores, suite: 'unit', timeout: 120)
subdir('tuning')
subdir('drop_in')
foreach policy : policies
  if policy != 'steal'
    test('dense library under ' + policy, la_tests, env: on_cores + {'FURL_SCHEDULER': policy},
      suite: policy in ['dmda', 'multiprio'] ? 'unit' : 'full', timeout: 120)
  endif
endforeach

# The transport, the ranks and the suite of each run. By default every transport and every number
# of ranks comes once; the full suite has the other pairs.
la_mpi_runs = []
if mpi_dep.found()
  foreach transport, usual : {'shm': ['1', '2'], 'shm-copy': ['4'], 'tcp': ['6']}
    foreach ranks : ['1', '2', '4', '6']
      if ranks in usual or ranks != '1'
        la_mpi_runs += [[transport, ranks, ranks in usual ? 'mpi' : 'full']]
      endif
    endforeach
  endforeach
endif

foreach run : la_mpi_runs
  test('dense library on @1@ ranks over @0@'.format(run[0], run[1]), mpi_run,
    args: [run[0], run[1], la_tests, '~[alone]~[.]'], env: on_cores, suite: run[2],
    is_parallel: false, timeout: 130)
endforeach

# The commands that start a program on each number of ranks, for the longest tests.
la_launchers = {'1': []}
foreach ranks : mpi_dep.found() ? ['2', '4', '6'] : []
  la_launchers += {ranks: ['MPI_RUN_SECONDS=1500', mpi_run.full_path(), 'shm', ranks]}
endforeach
at_length = {'suite': 'full', 'is_parallel': false, 'timeout': 1600}
foreach ranks, launcher : la_launchers
  test('dense library at length, @0@ ranks'.format(ranks), find_program('env'),
    args: [launcher, la_tests, ranks == '1' ? '[full]' : '[full]~[alone]'], env: on_cores,
    kwargs: at_length)
endforeach

if not cuda_dep.found()
  subdir_done()
endif

# The tests that were written for the cores run on GPUs too: on those alone, and where the runtime
# puts them when the devices are so slow that the cores take a share, and split it.
la_gpu_kinds = {
  'GPU tests': {'tests': '[gpu]', 'double': [], 'settings': []},
  'tests on GPUs alone': {
    'tests': '[with-gpus],[anywhere]', 'double': [], 'settings': ['FURL_GPU_ONLY=1']},
  'tests on cores and GPUs': {
    'tests': '[with-gpus],[anywhere]', 'double': ['--multiprocessors', '1'],
    'settings': ['FURL_SPLITTING=always', 'FURL_INNER_TILE=5']},
}
# Devices x ranks. The full suite has the other pairs.
la_gpu_usual = {
  'GPU tests': ['3x1', '1x4'],
  'tests on GPUs alone': ['2x1'],
  'tests on cores and GPUs': ['1x2'],
}
foreach name, kind : la_gpu_kinds
  foreach devices : ['1', '2', '3']
    foreach ranks : mpi_dep.found() ? ['1', '2', '3', '4'] : ['1']
      alone = ranks == '1'
      # Another program holds half of each device, and the ranks share the rest.
      test('dense library, @0@, @1@ devices, @2@ ranks'.format(name, devices, ranks), with_fake_gpu,
        args: ['--devices', devices, '--memory-bytes', '268435456', '--used-bytes', '134217728',
               kind['double'], 'env', kind['settings'],
               alone ? [] : [mpi_run.full_path(), 'shm', ranks],
               la_tests, kind['tests'] + (alone ? '' : '~[alone]')],
        env: fake_gpu_env, depends: fake_gpu_libs, is_parallel: false, timeout: 240,
        suite: devices + 'x' + ranks in la_gpu_usual[name] ? 'gpu' : 'full')
    endforeach
  endforeach
endforeach

mixed = la_gpu_kinds['tests on cores and GPUs']
foreach policy : policies
  test('dense library on cores and GPUs under ' + policy, with_fake_gpu,
    args: ['--devices', '2', mixed['double'], 'env', 'FURL_SCHEDULER=' + policy, mixed['settings'],
           la_tests, mixed['tests'] + ',[gpu]'],
    env: fake_gpu_env, depends: fake_gpu_libs, is_parallel: false, timeout: 240,
    suite: policy == 'steal' ? 'gpu' : 'full')
endforeach

foreach ranks, launcher : la_launchers
  test('dense library at length on GPUs, @0@ ranks'.format(ranks), with_fake_gpu,
    args: ['--devices', '2', 'env', 'FURL_GPU_ONLY=1', launcher, la_tests,
           ranks == '1' ? '[full]' : '[full]~[alone],[anywhere]~[alone]'],
    env: fake_gpu_env, depends: fake_gpu_libs, kwargs: at_length)
endforeach
