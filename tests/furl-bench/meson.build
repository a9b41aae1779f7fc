test('a rank pays only for its own tasks', find_program('points-visited'), args: furl_bench_exe,
  suite: 'unit', timeout: 120)
test('long graphs run in flat memory', find_program('flat-memory'), args: furl_bench_exe,
  suite: 'unit', timeout: 300)
# Each probe checks its own result. The times are not looked at.
test('furl-bench runs', furl_bench_exe,
  args: ['--quick', '--runs', '1', '--json', '--mpirun', files('../../tools/local-mpirun')],
  suite: 'mpi', is_parallel: false, timeout: 300)
