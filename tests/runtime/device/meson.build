gpu_graphs = []
foreach name : ['add_tiles', 'churn', 'crowd', 'doubled', 'each_on_gpu', 'flood', 'hops',
                'on_cores', 'patches', 'regions', 'scratch', 'shared_parent', 'snapshot', 'summed']
  gpu_graphs += jdf.process('graphs' / name + '.jdf')
endforeach

gpu_tests = executable('gpu_tests', gpu_graphs,
  'double_test.cpp', 'engine_test.cpp', 'insert_test.cpp', 'kernels.cu', 'pressure_test.cpp',
  'resident_test.cpp', 'support.cpp',
  dependencies: [test_dep, furl_cuda_dep], link_language: 'cpp', override_options: quick_build)

on_double = {'env': fake_gpu_env, 'depends': fake_gpu_libs, 'timeout': 150}
test('GPU engine on 1 device', with_fake_gpu, args: [gpu_tests], suite: 'gpu', kwargs: on_double)
test('GPU engine on 3 devices', with_fake_gpu, args: ['--devices', '3', gpu_tests],
  suite: ['gpu', 'core'], kwargs: on_double)
test('GPU engine without peer access', with_fake_gpu,
  args: ['--devices', '2', '--no-peer-access', gpu_tests, '[churn]'],
  suite: 'gpu', kwargs: on_double)
test('GPU engine on unequal devices', with_fake_gpu,
  args: ['--devices', '2', '--multiprocessors', '4,1', gpu_tests, '[unequal]'],
  suite: 'gpu', kwargs: on_double)
test('GPU engine with a large pitch', with_fake_gpu,
  args: ['--devices', '2', '--memory-bytes', '3000000000', gpu_tests, '[pitch]'],
  suite: 'gpu', kwargs: on_double)
test('GPU engine with many graphs', with_fake_gpu, args: ['--delay-us', '0', gpu_tests, '[crowd]'],
  suite: 'gpu', kwargs: on_double)
test('GPU engine, sabotaged', find_program('sabotage'), args: [with_fake_gpu.full_path(), gpu_tests],
  suite: 'gpu', kwargs: on_double)

foreach policy : policies
  if policy != 'multiprio'
    test('GPU engine under ' + policy, with_fake_gpu,
      args: ['--devices', '2', 'env', 'FURL_SCHEDULER=' + policy, gpu_tests],
      suite: policy in ['steal', 'dmdas'] ? 'gpu' : 'full', kwargs: on_double)
  endif
endforeach

if not mpi_dep.found()
  subdir_done()
endif

test('GPU engine with a slow consumer', with_fake_gpu,
  args: [mpi_run.full_path(), 'shm', '2', gpu_tests, '[flood]'],
  suite: 'gpu', is_parallel: false, kwargs: on_double)

test('GPU engine with random settings', with_fake_gpu,
  args: ['--devices', '3', '--multiprocessors', '1', mpi_run.full_path(), 'shm', '3', gpu_tests,
         '[random]'],
  suite: 'full', is_parallel: false, kwargs: on_double)

usual_runs = {'2 2': ['gpu', 'core'], '4 1': 'gpu'}
foreach ranks, transport : {'2': 'shm', '3': 'shm-copy', '4': 'tcp'}
  foreach devices : ['1', '2', '3']
    test('GPU engine on @0@ ranks and @1@ devices'.format(ranks, devices), with_fake_gpu,
      args: ['--devices', devices, mpi_run.full_path(), transport, ranks, gpu_tests],
      suite: usual_runs.get(ranks + ' ' + devices, 'full'), is_parallel: false, kwargs: on_double)
  endforeach
endforeach
