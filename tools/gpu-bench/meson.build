if not cuda_dep.found()
  subdir_done()
endif

gpu_bench_needs = declare_dependency(include_directories: '..',
  dependencies: [furl_cuda_dep, furl_la_dep, fmt_dep, dependency('nlohmann_json')])

# Apart from main() for the tests.
gpu_bench_lib = static_library('gpu_bench',
  'gemm.cpp', 'geqrf.cpp', 'getrf.cpp', 'host_matrix.cpp', 'machine.cpp', 'plan.cpp', 'potrf.cpp',
  'probe.cpp', 'report.cpp', 'solver.cpp',
  dependencies: [gpu_bench_needs, dependency('dl')],
)
gpu_bench_dep = declare_dependency(link_with: gpu_bench_lib, dependencies: gpu_bench_needs)

gpu_bench_exe = executable('gpu-bench', 'main.cpp', '../furl-bench/contest.cpp',
  dependencies: [gpu_bench_dep, cxxopts_dep],
  # None of this is timed.
  override_options: ['optimization=0'],
)
