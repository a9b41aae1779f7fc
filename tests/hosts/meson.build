if not mpi_dep.found()
  subdir_done()
endif

on_hosts = find_program('on-hosts')
overlap_test = executable('overlap_test', 'overlap_test.cpp', jdf.process('overlap.jdf'),
  dependencies: [test_dep, furl_dep], override_options: quick_build)

# The hosts share cores without knowing it, so each gets one worker.
across = {'env': {'FURL_GPUS': '0', 'FURL_THREADS': '1'}, 'is_parallel': false, 'timeout': 310}
plain = ['--use-colour', 'no']
test('overlap on a slow wire', on_hosts, args: ['2', '10', overlap_test, plain], suite: 'mpi',
  kwargs: across)
test('dense library on 2 hosts', on_hosts, args: ['2', '0', la_tests, plain, '[cholesky]~[alone]~[.]'],
  suite: 'mpi', kwargs: across)
test('dense library on 4 hosts', on_hosts, args: ['4', '0', la_tests, plain, '~[alone]~[.]'],
  suite: 'full', kwargs: across)
test('dense library on a slow wire', on_hosts, args: ['2', '1', la_tests, plain, '[cholesky]~[alone]~[.]'],
  suite: 'full', kwargs: across)
