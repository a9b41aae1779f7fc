expect_line = find_program('expect-line')
gpu_result = 'sum of the outputs: 80076'
results = {
  '01_hello': 'Hello from task 3 on rank 0',
  '02_chain': '0 + 1 + ... + 100 = 5050',
  '03_broadcast': 'multiples: 7 14 21 28 35 42 49 56 63 70',
  '04_gather': 'squares: 0 1 4 9 16 25 36 49',
  '05_reduction_tree': '1 + 2 + ... + 1000 = 500500',
  '06_wavefront': 'edit distance: 21',
  '07_stencil': 'the middle is at 0.781336; exactly, 0.781336',
  '08_cholesky': 'distance from the exact factor: 0',
  '09_gpu': gpu_result,
  '10_hierarchy': 'the entries add up to 79901700, after 16 tasks and 1152 nested ones',
  '11_policy': '6 ms, 5 ms, 4 ms, 3 ms, 2 ms, 1 ms',
  '12_teams': 'the sums add up to 80000800000',
  '13_fmm': '256 of 256 leaves counted every particle',
  '14_multifrontal': 'the root has heard of all blocks',
  '15_reduce': '1/1 + ... + 1/1000 = 7.485471, and the largest term is 1',
  '17_converge': 'the middle has settled at 0.500000',
}
if has_clang
  results += {'16_three_forms': 'L(0, 0) = 1.414214, and the three forms agree'}
endif
foreach name, line : results
  test(name, expect_line, args: [line, examples[name]], suite: 'unit')
  if mpi_dep.found()
    test(name + ' on 3 ranks', expect_line,
      args: [line, mpi_run.full_path(), 'shm', '3', examples[name]],
      suite: 'mpi', is_parallel: false, timeout: 150)
  endif
endforeach

if cuda_dep.found()
  on_gpus = [gpu_result, expect_line.full_path(), '8 of 9 tasks ran on GPUs',
             'env', 'FURL_GPUS=1', 'FURL_GPU_ONLY=1', with_fake_gpu.full_path()]
  test('09_gpu on a GPU', expect_line, args: [on_gpus, examples['09_gpu']],
    env: fake_gpu_env, depends: fake_gpu_libs, suite: 'gpu')
  if mpi_dep.found()
    test('09_gpu on 3 ranks that share a GPU', expect_line,
      args: [on_gpus, mpi_run.full_path(), 'shm', '3', examples['09_gpu']],
      env: fake_gpu_env, depends: fake_gpu_libs, suite: 'gpu', is_parallel: false, timeout: 150)
  endif
endif
