# Built as its users would, which also tests that `furlc build` compiles C as C.
parsec_program = custom_target('parsec_program', output: 'parsec_program',
  input: ['graphs/choose.jdf', 'graphs/halt.jdf', 'graphs/idioms.jdf', 'graphs/mention.jdf',
          'graphs/quirks.jdf', 'graphs/search.jdf', 'graphs/shapes.jdf', 'graphs/travel.jdf',
          'graphs/trigger.jdf', 'main.c', 'matrices.c', 'support.c'],
  command: [furlc, 'build', '@INPUT@', '-o', '@OUTPUT@', '--', '-O0', '-Wall', '-Wextra', '-Werror',
            '-I', meson.current_source_dir()],
  depend_files: 'support.h', depends: [furl_parsec_lib, furl_la_lib], build_by_default: true)

foreach threads : ['1', '3']
  test('PaRSEC program with @0@ worker(s)'.format(threads), find_program('env'),
    args: ['FURL_THREADS=' + threads, parsec_program], suite: 'unit', timeout: 60)
endforeach
test('PaRSEC program with faults', find_program('faults'), args: parsec_program, suite: 'unit',
  timeout: 120)
test('furlc as ptgpp', find_program('ptgpp-commands'), args: [furlc, cpp.cmd_array()],
  depends: [furl_parsec_lib, furl_la_lib], suite: 'unit', timeout: 120)

if mpi_dep.found()
  foreach ranks : ['2', '4']
    test('PaRSEC program on @0@ ranks'.format(ranks), mpi_run, args: ['shm', ranks, parsec_program],
      suite: 'mpi', is_parallel: false, timeout: 150)
  endforeach
  test('PaRSEC program with faults on 2 ranks', find_program('faults'),
    args: [parsec_program, mpi_run.full_path()], suite: 'mpi', is_parallel: false, timeout: 150)
endif
