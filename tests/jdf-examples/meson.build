expect_line = find_program('expect-line')
foreach name, line : {
  '01_hello': 'Hello from task 3 on rank 0',
  '02_chain': '0 + 1 + ... + 100 = 5050',
  '03_broadcast': 'multiples: 7 14 21 28 35 42 49 56 63 70',
  '04_gather': 'squares: 0 1 4 9 16 25 36 49',
  '05_reduction_tree': '1 + 2 + ... + 1000 = 500500',
  '06_wavefront': 'edit distance: 21',
  '07_stencil': 'the middle is at 0.781336; exactly, 0.781336',
  '08_cholesky': 'distance from the exact factor: 0',
  '10_hierarchy': 'the entries add up to 79901700, after 16 tasks and 1152 nested ones',
}
  test(name, expect_line, args: [line, examples[name]], suite: 'unit')
  if mpi_dep.found()
    test(name + ' on 3 ranks', expect_line,
      args: [line, mpi_run.full_path(), 'shm', '3', examples[name]],
      suite: 'mpi', is_parallel: false, timeout: 150)
  endif
endforeach
