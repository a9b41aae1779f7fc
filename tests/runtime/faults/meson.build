serial_blas = shared_module('serial_blas', 'serial_blas.cpp')
victim = executable('victim', 'victim.cpp', jdf.process('victim.jdf', '../graphs/each.jdf'),
  link_depends: serial_blas,
  dependencies: furl_dep, override_options: quick_build)
harming = [meson.project_source_root() / 'tools', victim]

foreach ranks : mpi_dep.found() ? ['1', '3'] : ['1']
  alone = ranks == '1'
  usual = {'suite': alone ? 'unit' : 'mpi', 'is_parallel': alone, 'timeout': 200}
  has_double = cuda_dep.found() and mpi_dep.found()
  test('faults on @0@ ranks'.format(ranks), find_program('faults'), args: [harming, ranks],
    env: has_double ? fake_gpu_env : {}, depends: has_double ? fake_gpu_libs : [], kwargs: usual)
  test('a full disk on @0@ ranks'.format(ranks), find_program('full-disk'),
    args: [harming, ranks, furl_la_exe], env: {'FURL_GPUS': '0'}, kwargs: usual)
  test('failing allocations on @0@ ranks'.format(ranks), find_program('failing-allocations'),
    args: [harming, ranks, alone ? '3' : '29'], kwargs: usual)
endforeach

if mpi_dep.found()
  finalize_order = executable('finalize_order', 'finalize_order.cpp',
    dependencies: [furl_dep, mpi_dep], override_options: quick_build)
  test('MPI_Finalize beside another library', mpi_run, args: ['shm', '3', finalize_order],
    suite: 'mpi', timeout: 130)

  # They mostly sleep.
  slow = {'suite': 'full', 'priority': 1, 'timeout': 1200}
  test('faults, and a task of half a minute', find_program('faults'), args: [harming, '2'],
    env: {'LONG_TASK_SECONDS': '30'}, kwargs: slow)
  test('a full disk under a long job', find_program('full-disk'), args: [harming, '2', furl_la_exe],
    env: {'FURL_GPUS': '0', 'WAITS_FOR_MODELS': '1'}, kwargs: slow)
  test('many failing allocations', find_program('failing-allocations'), args: [harming, '2', '3'],
    kwargs: slow)
endif
