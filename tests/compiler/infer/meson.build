infer_test = executable('infer_test',
  'inference.cpp', 'expand_test.cpp', 'random_test.cpp', 'shapes_test.cpp',
  dependencies: [infer_dep, proof_dep, test_dep], override_options: quick_build)
test('inferred outputs', infer_test, suite: 'unit', timeout: 120)
test('inferred outputs of many random graphs', infer_test, args: '[many]', suite: 'full',
  priority: 1, timeout: 900)

fan = executable('fan', jdf.process('fan.jdf'), dependencies: furl_dep,
  override_options: quick_build)
# 3 followers, 1000 * (1 + ... + 6) from the writers, and 1 + 4 + ... + 36 from the readers.
fan_result = '321091 with 0 hidden copies'
expect_fan = find_program('../../jdf-examples/expect-line')
test('inferred outputs at run time', expect_fan, args: [fan_result, fan], suite: 'unit')
if mpi_dep.found()
  test('inferred outputs on 3 ranks', expect_fan,
    args: [fan_result, mpi_run.full_path(), 'shm', '3', fan],
    suite: 'mpi', is_parallel: false, timeout: 150)
endif
