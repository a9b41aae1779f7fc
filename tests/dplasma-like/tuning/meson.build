# A program of their own, since these tests replace the profile that the process goes by.
sample_profile = meson.current_source_dir() / 'version-1.json'
la_tuning_tests = executable('la_tuning_tests', 'choices_test.cpp', 'profile_test.cpp',
  cpp_args: '-DFURL_SAMPLE_PROFILE="@0@"'.format(sample_profile),
  dependencies: [test_dep, la_support_dep], override_options: quick_build)
test('tuning', la_tuning_tests, env: on_cores, suite: 'unit', timeout: 120)
if mpi_dep.found()
  test('tuning on 3 ranks', mpi_run, args: ['shm', '3', la_tuning_tests, '~[alone]'],
    env: on_cores, suite: 'mpi', is_parallel: false, timeout: 130)
endif

foreach kernels : ['vendor', 'avx2']
  test('dense library on @0@ kernels'.format(kernels), find_program('with-kernels'),
    args: [kernels, la_tests], env: on_cores, suite: 'unit', timeout: 120)
endforeach
