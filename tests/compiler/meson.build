front_end_test = executable('front_end_test',
  'front_end.cpp', 'syntax/diagnostics_test.cpp', 'syntax/parse_test.cpp',
  'analysis/bodies_test.cpp', 'analysis/check_test.cpp', 'analysis/interface_test.cpp',
  'analysis/reductions_test.cpp', 'analysis/resolve_test.cpp',
  dependencies: [analysis_dep, test_dep], override_options: quick_build)
test('front end', front_end_test, suite: 'unit')

test('furlc commands', find_program('furlc-commands'), args: furlc, depends: furl_lib,
  suite: 'unit', timeout: 120)
test('limits of a file', find_program('huge-files'), args: furlc, suite: 'unit', timeout: 200)
test('what furlc build runs', find_program('build-commands'),
  args: [furlc, cuda_dep.found() ? 'cuda' : 'no-cuda'], suite: 'unit')

steps_test = executable('steps_test', 'emit/steps_test.cpp', 'emit/dynamic_test.cpp',
  jdf.process('emit/graphs/collatz.jdf'),
  jdf.process('emit/graphs/delegate.jdf', 'emit/graphs/halves.jdf', 'emit/graphs/offload.jdf'),
  dependencies: [furl_dep, test_dep], override_options: quick_build)
test('generated steps', steps_test, suite: 'unit')
if mpi_dep.found()
  test('generated steps on 3 ranks', mpi_run, args: ['shm', '3', steps_test],
    suite: 'mpi', is_parallel: false, timeout: 150)
endif

if cuda_dep.found()
  own_kernels = executable('own_kernels',
    cuda_jdf.process('kernels/affine.jdf'), 'kernels/twice.cu', 'kernels/main.cpp',
    include_directories: 'kernels', cuda_args: '-DOFFSET=1', dependencies: furl_cuda_dep,
    link_language: 'cpp', export_dynamic: true, override_options: quick_build)
  test('own kernels through Meson', find_program('../jdf-examples/expect-line'),
    args: ['1 3 5 7 9 after 3 tasks on GPUs', 'env', 'FURL_GPUS=1', 'FURL_GPU_ONLY=1',
           with_fake_gpu.full_path(), own_kernels],
    env: fake_gpu_env, depends: fake_gpu_libs, suite: 'gpu')
  test('own kernels through furlc build', find_program('build-kernels'),
    args: [furlc, with_fake_gpu.full_path()], env: fake_gpu_env,
    depends: [furl_lib, fake_gpu_libs], suite: ['gpu', 'full'], timeout: 300)
endif

subdir('clang')
subdir('infer')
subdir('loops')
subdir('proof')
