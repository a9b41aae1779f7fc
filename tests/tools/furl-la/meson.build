furl_la_tests = executable('furl_la_tests', 'furl_la_test.cpp', 'race_test.cpp',
  dependencies: [test_dep, la_support_dep, furl_la_jobs_dep], override_options: quick_build)
test('furl-la checks', furl_la_tests, env: on_cores, suite: 'unit', timeout: 120)

# The scripts change directory, so they need whole paths.
furl_la_path = furl_la_exe.full_path()
matrices = {'FURL_MATRICES': meson.project_source_root() / '..' / 'shared' / 'matrices'}
foreach name : ['usage', 'files', 'routines', 'progress', 'matrices']
  test('furl-la ' + name, find_program(name + '_test.sh'),
    args: furl_la_path, depends: furl_la_exe, env: matrices, suite: 'unit', timeout: 120)
endforeach
test('furl-la profile', find_program('profile_test.sh'),
  args: [sample_profile, furl_la_path], depends: furl_la_exe, suite: 'unit', timeout: 120)

foreach run : la_mpi_runs
  where = ' on @1@ ranks over @0@'.format(run[0], run[1])
  launched = {'depends': furl_la_exe, 'is_parallel': false, 'timeout': 240}
  launcher = [mpi_run.full_path(), run[0], run[1]]
  names = []
  if run[1] != '1'
    names += 'ranks'
    # Six ranks make a grid of 2 x 3.
    test('furl-la checks' + where, mpi_run,
      args: [run[0], run[1], furl_la_tests, run[1] == '6' ? '[sample],[tiny]' : '[sample]'],
      env: on_cores, suite: run[2], kwargs: launched)
  endif
  if run[1] == '2'
    names += ['ranks_faults', 'progress']
  endif
  foreach name : names
    test('furl-la ' + name + where, find_program(name + '_test.sh'),
      args: [launcher, furl_la_path], suite: run[2], kwargs: launched)
  endforeach
  if run[1] == '4'
    test('furl-la some matrices' + where, find_program('matrices_test.sh'),
      args: [launcher, furl_la_path], env: matrices + {'FURL_ONE_SOLVER': '1'}, suite: run[2],
      kwargs: launched)
  endif
endforeach

foreach ranks, launcher : la_launchers
  test('furl-la with all flags, @0@ ranks'.format(ranks), find_program('env'),
    args: [launcher, furl_la_tests, '[full]'], env: on_cores, kwargs: at_length)
  if ranks != '1'
    test('furl-la matrices, @0@ ranks'.format(ranks), find_program('matrices_test.sh'),
      args: ['env', launcher, furl_la_path], env: matrices, depends: furl_la_exe, kwargs: at_length)
  endif
endforeach

if not cuda_dep.found()
  subdir_done()
endif

on_the_double = {'env': fake_gpu_env, 'depends': [furl_la_exe, fake_gpu_libs], 'timeout': 240}
test('furl-la on GPUs', find_program('gpu_test.sh'),
  args: [with_fake_gpu.full_path(), furl_la_path], suite: 'gpu', kwargs: on_the_double)
foreach ranks, launcher : la_launchers
  on_gpus = ['--devices', '2', 'env', 'FURL_GPU_ONLY=1', launcher, furl_la_tests]
  test('furl-la with all flags on GPUs, @0@ ranks'.format(ranks), with_fake_gpu,
    args: [on_gpus, '[full],[tiny]'], env: fake_gpu_env, depends: fake_gpu_libs, kwargs: at_length)
  if ranks in ['1', '2']
    test('furl-la checks on GPUs, @0@ ranks'.format(ranks), with_fake_gpu,
      args: [on_gpus, '[sample]'], suite: 'gpu', is_parallel: false, kwargs: on_the_double)
  endif
endforeach
foreach devices : ['1', '2', '3']
  foreach ranks : mpi_dep.found() ? ['1', '2', '4'] : ['1']
    test('furl-la hierarchy, @0@ devices, @1@ ranks'.format(devices, ranks),
      find_program('hierarchy_test.sh'),
      args: [with_fake_gpu.full_path(), '--devices', devices, '--multiprocessors', '1',
             ranks == '1' ? [] : [mpi_run.full_path(), 'shm', ranks], furl_la_path],
      suite: devices + 'x' + ranks in ['1x1', '3x2'] ? 'gpu' : 'full', is_parallel: false,
      kwargs: on_the_double)
  endforeach
endforeach
