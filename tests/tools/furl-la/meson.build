furl_la_tests = executable('furl_la_tests', 'checks_test.cpp',
  dependencies: [test_dep, la_support_dep, furl_la_checks_dep], override_options: quick_build)
test('furl-la checks', furl_la_tests, suite: 'unit')

# The scripts change directory, so they need whole paths.
furl_la_path = furl_la_exe.full_path()
matrices = {'FURL_MATRICES': meson.project_source_root() / '..' / 'shared' / 'matrices'}
foreach name : ['usage', 'files', 'progress', 'matrices']
  test('furl-la ' + name, find_program(name + '_test.sh'),
    args: furl_la_path, depends: furl_la_exe, env: matrices, suite: 'unit', timeout: 120)
endforeach

foreach run : la_mpi_runs
  where = ' on @1@ ranks over @0@'.format(run[0], run[1])
  names = ['matrices']
  if run[1] != '1'
    names += 'ranks'
    test('furl-la checks' + where, mpi_run,
      args: [run[0], run[1], furl_la_tests], suite: run[2], is_parallel: false, timeout: 130)
  endif
  if run[1] == '2'
    names += ['ranks_faults', 'progress']
  endif
  foreach name : names
    test('furl-la ' + name + where, find_program(name + '_test.sh'),
      args: [mpi_run.full_path(), run[0], run[1], furl_la_path], depends: furl_la_exe,
      env: matrices, suite: run[2], is_parallel: false, timeout: 240)
  endforeach
endforeach

if not cuda_dep.found()
  subdir_done()
endif

on_the_double = {'env': fake_gpu_env, 'depends': [furl_la_exe, fake_gpu_libs], 'timeout': 240}
test('furl-la on GPUs', find_program('gpu_test.sh'),
  args: [with_fake_gpu.full_path(), furl_la_path], suite: 'gpu', kwargs: on_the_double)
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
