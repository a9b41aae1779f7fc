# The CUDA test double: see README.md. A test runs on it with
#   test(NAME, with_fake_gpu, args: [..., program], env: fake_gpu_env, depends: fake_gpu_libs)
if not cuda_dep.found()
  subdir_done()
endif

fake_gpu_deps = [cuda_headers_dep, fmt_dep, dependency('threads'), dependency('dl')]
fake_gpu_blas_dep = dependency('openblas', include_type: 'system')
fake_gpu_common = {
  # Each symbol's version is the library's name, as in NVIDIA's. Threads outlive any dlclose.
  'link_args': ['-Wl,--default-symver', '-Wl,-z,nodelete'],
  'override_options': ['optimization=1'],
}

fake_cudart = shared_library('cudart',
  'core/allocation.cpp', 'core/call.cpp', 'core/clock.cpp', 'core/control.cpp', 'core/device.cpp',
  'core/faults.cpp', 'core/guard.cpp', 'core/ledger.cpp', 'core/library.cpp', 'core/races.cpp',
  'core/region.cpp', 'core/report.cpp', 'core/settings.cpp', 'core/stream.cpp',
  'core/stream_table.cpp', 'runtime/copies.cpp', 'runtime/device_memory.cpp', 'runtime/devices.cpp',
  'runtime/errors.cpp', 'runtime/host_memory.cpp', 'runtime/kernel_work.cpp', 'runtime/kernels.cpp',
  'runtime/streams.cpp',
  include_directories: include_directories('../../runtime/include'),
  soversion: '13', dependencies: fake_gpu_deps, kwargs: fake_gpu_common)
fake_cublas = shared_library('cublas', 'math/cublas_handle.cpp', 'math/cublas_routines.cpp',
  soversion: '13', link_with: fake_cudart, dependencies: [fake_gpu_deps, fake_gpu_blas_dep],
  kwargs: fake_gpu_common)
fake_cusolver = shared_library('cusolver',
  'math/cusolver_factors.cpp', 'math/cusolver_handle.cpp', 'math/cusolver_potrf.cpp',
  soversion: '12', link_with: fake_cudart,
  dependencies: [fake_gpu_deps, fake_gpu_blas_dep, dependency('lapacke', include_type: 'system')],
  kwargs: fake_gpu_common)

fake_gpu_libs = [fake_cudart, fake_cublas, fake_cusolver]
alias_target('fake-gpu', fake_gpu_libs)
with_fake_gpu = find_program('../../tools/with-fake-gpu')
fake_gpu_env = environment({'FAKE_GPU_LIBRARIES': meson.current_build_dir()})

# These are linked to NVIDIA's libraries, as any program that runs on the double is.
fake_gpu_tests = executable('fake_gpu_tests',
  'self-tests/faults_test.cpp', 'self-tests/kernels.cu', 'self-tests/kernels_test.cpp',
  'self-tests/math_test.cpp', 'self-tests/memory_test.cpp', 'self-tests/streams_test.cpp',
  'self-tests/support.cpp',
  include_directories: include_directories('../../runtime/include'),
  dependencies: [test_dep, cuda_dep, cuda_math_dep, dependency('threads')],
  link_language: 'cpp', export_dynamic: true, override_options: quick_build)
test('fake-gpu', with_fake_gpu, args: ['--devices', '2', fake_gpu_tests],
  env: fake_gpu_env, depends: fake_gpu_libs, suite: 'gpu', timeout: 120)

fake_gpu_probe = executable('fake_gpu_probe', 'self-tests/probe.cpp',
  dependencies: [cuda_dep, fmt_dep], override_options: quick_build)
test('with-fake-gpu', find_program('self-tests/launcher-test'),
  args: [with_fake_gpu.full_path(), fake_gpu_probe, mpi_dep.found() ? mpi_run.full_path() : []],
  env: fake_gpu_env, depends: fake_gpu_libs, suite: 'gpu', timeout: 120)
