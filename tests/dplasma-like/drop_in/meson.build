served = find_program('served')
preloading = find_program('env')
fs = import('fs')
debian_testers = '/usr/lib' / run_command(cpp, '-print-multiarch', check: false).stdout().strip()

lapack_test = executable('lapack_test', 'lapack_test.cpp',
  cpp_args: '-DREAL_LIBRARY="libopenblas.so.0"',
  dependencies: [test_dep, threads_dep, dependency('dl')], override_options: quick_build)
preloaded_lapack = ['LD_PRELOAD=' + furl_lapack_lib.full_path(), lapack_test]
test('drop-in LAPACK', served, args: ['100', 'env', preloaded_lapack, '[served]'], env: on_cores,
  depends: furl_lapack_lib, suite: 'unit', timeout: 120)
test('drop-in LAPACK with threads and fork', preloading, args: [preloaded_lapack, '~[served]'],
  env: on_cores, depends: furl_lapack_lib, suite: 'unit', timeout: 120)
if cuda_dep.found()
  # Not the share: the double's own calls of LAPACK are counted as forwarded.
  test('drop-in LAPACK on a GPU', with_fake_gpu,
    args: ['bash', '-o', 'pipefail', '-c', '"$@" 2>&1 | grep "served 6 calls"', 'test', 'env',
           'FURL_GPUS=1', 'FURL_GPU_ONLY=1', 'FURL_STATS=1', preloaded_lapack, '[served]~[forks]'],
    env: fake_gpu_env, depends: [fake_gpu_libs, furl_lapack_lib], suite: 'gpu', timeout: 240)
endif

if fs.exists(debian_testers / 'lapack/xlintstd')
  foreach precision : ['s', 'd', 'c', 'z']
    test('LAPACK\'s own tester in precision ' + precision, find_program('lapack-tester'),
      args: [furl_lapack_lib, debian_testers / 'lapack', precision], env: on_cores,
      suite: precision == 'd' ? 'unit' : 'full', timeout: 600)
  endforeach
endif

foreach language, source : {'c': 'solve.c', 'fortran': 'solve.f90'}
  if add_languages(language, required: false, native: false)
    solve = executable('solve_in_' + language, source, link_language: language,
      dependencies: furl_la_dep.partial_dependency(includes: true), link_with: furl_la_lib)
    test('the C header from ' + language, solve, env: on_cores, suite: 'unit')
    if language == 'c' and mpi_dep.found()
      test('the C header on 3 ranks', mpi_run, args: ['shm', '3', solve], env: on_cores,
        suite: 'mpi', is_parallel: false, timeout: 130)
    endif
  endif
endforeach

if not scalapack_dep.found()
  subdir_done()
endif

# This one is linked, where ScaLAPACK's testers have it preloaded.
scalapack_test = executable('scalapack_test', 'scalapack_test.cpp',
  cpp_args: '-DREAL_LIBRARY="libscalapack-openmpi.so"',
  link_with: furl_scalapack_lib,
  dependencies: [test_dep, scalapack_dep, mpi_dep, dependency('dl')],
  override_options: quick_build)
test('drop-in ScaLAPACK', served, args: ['100', mpi_run.full_path(), 'shm', '4', scalapack_test],
  env: on_cores + {'MPI_RUN_SECONDS': '300'}, suite: 'mpi', is_parallel: false, timeout: 310)

scalapack_testers = debian_testers / 'scalapack/openmpi-tests'
usual_precision = {'llt': 'z', 'lu': 'd', 'qr': 'c', 'ls': 's', 'inv': 'd', 'pblas': 'z'}
foreach family, usual : fs.is_dir(scalapack_testers) ? usual_precision : {}
  foreach precision : ['s', 'd', 'c', 'z']
    foreach size : ['own', 'larger']
      test('ScaLAPACK\'s own tester of @0@ in precision @1@, @2@ input'.format(family, precision, size),
        find_program('scalapack-tester'),
        args: [furl_scalapack_lib, mpi_run.full_path(), scalapack_testers, precision, family, size],
        env: on_cores + {'MPI_RUN_SECONDS': '600'}, is_parallel: false, timeout: 610,
        suite: precision == usual ? 'mpi' : 'full')
    endforeach
  endforeach
endforeach
