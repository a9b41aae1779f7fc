random_nest_dep = declare_dependency(dependencies: analysis_dep, include_directories: tests_include,
  link_with: static_library('random_nest', 'random_nest.cpp', include_directories: tests_include,
    dependencies: analysis_dep, override_options: quick_build))

loops_dataflow_test = executable('loops_dataflow_test', 'dataflow_test.cpp',
  dependencies: [random_nest_dep, loops_dep, proof_dep, test_dep], override_options: quick_build)
test('dataflow of random nests', loops_dataflow_test, suite: 'unit', timeout: 300)
test('dataflow of many random nests', loops_dataflow_test, args: '[many]', suite: 'full',
  priority: 2, timeout: 1800)

if not has_clang
  test('from-loops without Clang', find_program('without-clang'), args: furlc, suite: 'unit')
  subdir_done()
endif

test('from-loops commands', find_program('commands'), args: furlc, depends: furl_lib,
  suite: 'unit', timeout: 300)
test('from-loops refusals', find_program('refusals'), args: furlc, suite: 'unit', timeout: 300)

nests = files('nests/cholesky.cpp', 'nests/corners.cpp', 'nests/gemm.cpp', 'nests/jacobi.cpp',
  'nests/lu.cpp', 'nests/qr.cpp', 'nests/surroundings.cpp', 'nests/wavefront.cpp')
loops_results_test = executable('loops_results_test',
  'results_test.cpp', 'nests/kernels.cpp', nests, from_loops.process(nests),
  include_directories: 'nests', dependencies: [furl_dep, test_dep], override_options: quick_build)
test('derived graphs', loops_results_test, env: {'FURL_CHECK': '1'}, suite: 'unit', timeout: 120)
foreach ranks : mpi_dep.found() ? ['2', '4'] : []
  test('derived graphs on @0@ ranks'.format(ranks), mpi_run,
    args: ['shm', ranks, loops_results_test], suite: 'mpi', is_parallel: false, timeout: 150)
endforeach

write_nest = executable('write_nest', 'write_nest.cpp',
  dependencies: random_nest_dep, override_options: quick_build)
foreach name, plan : {
  'random nests run': [['1001', '4'], mpi_dep.found() ? 'mpi' : 'unit'],
  'many random nests run': [['2001', '40'], 'full'],
}
  test(name, find_program('random-nests'),
    args: [furlc, write_nest, plan[0], mpi_dep.found() ? mpi_run.full_path() : []],
    depends: furl_lib, suite: plan[1], is_parallel: false, timeout: 900)
endforeach
