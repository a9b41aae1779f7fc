if not cuda_dep.found()
  subdir_done()
endif

test('gpu-bench', find_program('bench_test.sh'),
  args: [with_fake_gpu.full_path(), gpu_bench_exe], env: fake_gpu_env, depends: fake_gpu_libs,
  suite: 'gpu', timeout: 180)

gpu_bench_report_tests = executable('gpu_bench_report_tests', 'report_test.cpp',
  dependencies: [test_dep, gpu_bench_dep], override_options: quick_build)
test('gpu-bench report', gpu_bench_report_tests, suite: 'gpu')

test('gpu-check', find_program('archive_test.sh'),
  args: [meson.project_source_root() / 'tools', meson.project_build_root()], env: fake_gpu_env,
  depends: [fake_gpu_libs, gpu_bench_exe, gpu_tests, random_tests, la_tests, la_resident_tests,
            examples['09_gpu']],
  suite: 'full', is_parallel: false, timeout: 600)
