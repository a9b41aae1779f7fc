la_tests = executable('la_tests',
  'cholesky_faults_test.cpp',
  'cholesky_gpu_test.cpp',
  'cholesky_split_test.cpp',
  'cholesky_test.cpp',
  'large_order_test.cpp',
  'matrix_market_reader_test.cpp',
  'matrix_market_writer_test.cpp',
  dependencies: [test_dep, furl_la_private_dep],
  override_options: quick_build,
)
test('dense library', la_tests, suite: 'unit', timeout: 120)

# The transport, the ranks and the suite of each run. By default every transport and every number
# of ranks comes once; the full suite has the other pairs.
la_mpi_runs = []
if mpi_dep.found()
  foreach transport, usual : {'shm': ['1', '2'], 'shm-copy': ['4'], 'tcp': ['6']}
    foreach ranks : ['1', '2', '4', '6']
      if ranks in usual or ranks != '1'
        la_mpi_runs += [[transport, ranks, ranks in usual ? 'mpi' : 'full']]
      endif
    endforeach
  endforeach
endif

foreach run : la_mpi_runs
  test('dense library on @1@ ranks over @0@'.format(run[0], run[1]), mpi_run,
    args: [run[0], run[1], la_tests, '~[alone]'], suite: run[2], is_parallel: false, timeout: 130)
endforeach
