write_graph = find_program('write-graph')
random_graphs = []
foreach seed : range(get_option('random_graphs'))
  random_graphs += custom_target(output: 'random_@0@.jdf'.format(seed), capture: true,
    command: [write_graph, seed.to_string()], depend_files: ['interpreter.py', 'model.py'])
endforeach

random_tests = executable('random_tests', 'bodies.cpp', 'random_test.cpp',
  jdf.process('blend_parts.jdf', random_graphs), cuda_dep.found() ? 'blend.cu' : [],
  # Nobody simplifies the guards.
  cpp_args: '-Wno-tautological-compare',
  dependencies: [test_dep, furl_cuda_dep], link_language: 'cpp', override_options: quick_build)
core_tests += random_tests

# With 40 graphs, that is 40 x 32 rounds x 8 numbers of ranks: 10,240 combinations.
is_thorough = get_option('random_graphs') >= 40
round_count = is_thorough ? '32' : '6'
if get_option('b_sanitize') != 'none'
  round_count = '4'
endif
rounds = ['FURL_RANDOM_ROUNDS=0 ' + round_count, 'MPI_RUN_SECONDS=900']
on_devices = not cuda_dep.found() ? [] : [
  with_fake_gpu.full_path(), '--devices', '2', '--multiprocessors', '1', '--delay-us', '20']
random_ranks = is_thorough ? [1, 2, 3, 4, 5, 6, 7, 8] : [1, 2, 3, 8]
foreach ranks : mpi_dep.found() ? random_ranks : [1]
  transport = ['shm', 'shm-copy', 'tcp'][(ranks + 1) % 3]
  test('random graphs on @0@ ranks'.format(ranks), find_program('env'),
    args: [rounds, on_devices, ranks == 1 ? [] : [mpi_run.full_path(), transport, ranks.to_string()],
           random_tests, '--use-colour', 'no'],
    env: cuda_dep.found() ? fake_gpu_env : {}, depends: cuda_dep.found() ? fake_gpu_libs : [],
    suite: [ranks == 1 ? 'unit' : 'mpi', 'core'], is_parallel: ranks == 1, timeout: 910)
endforeach
