la_test_sources += [files('cuda_blas_test.cpp', 'packed_test.cpp'), jdf.process('on_gpu.jdf')]

if not cuda_dep.found()
  subdir_done()
endif

# Apart from la_tests, which must run where CUDA's libraries are absent.
la_resident_tests = executable('la_resident_tests', 'resident_test.cpp',
  dependencies: [test_dep, la_support_dep, furl_cuda_dep], override_options: quick_build)

foreach ranks : mpi_dep.found() ? ['1', '4'] : ['1']
  test('dense library in device memory, @0@ ranks'.format(ranks), with_fake_gpu,
    args: ['--devices', '2', '--delay-us', '20',
           ranks == '1' ? [] : [mpi_run.full_path(), 'shm', ranks],
           la_resident_tests, ranks == '1' ? [] : '~[alone]'],
    env: fake_gpu_env, depends: fake_gpu_libs, is_parallel: false, timeout: 240, suite: 'gpu')
endforeach
