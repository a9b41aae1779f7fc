test('a rank pays only for its own tasks', find_program('points-visited'), args: furl_bench_exe,
  suite: 'unit', timeout: 120)
test('long graphs run in flat memory', find_program('flat-memory'), args: furl_bench_exe,
  suite: 'unit', timeout: 300)
test('furl-bench works out its figures',
  executable('furl_bench_test', 'furl_bench_test.cpp',
    dependencies: [test_dep, furl_bench_dep], override_options: quick_build),
  suite: 'unit')
test('furl-bench takes its options and peers', find_program('commands'), args: furl_bench_exe,
  suite: 'unit', timeout: 120)
test('furl-bench runs', find_program('quick-run'),
  args: [furl_bench_exe, files('../../tools/local-mpirun')],
  # StarPU keeps its calibration in a home folder.
  env: {'STARPU_HOME': meson.current_build_dir()},
  suite: 'mpi', is_parallel: false, timeout: 300)
if mpi_dep.found()
  test('furl-bench trims its graphs rightly', find_program('trimmed-graphs'),
    args: [furl_bench_exe, mpi_run.full_path()], suite: 'mpi', is_parallel: false, timeout: 300)
endif
