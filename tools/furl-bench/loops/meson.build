# The suite `loops`, whose graph only a furlc with Clang can derive.
bench_loops_dep = declare_dependency(sources: files('../suites/loops.cpp'),
  compile_args: '-DHAS_LOOPS=@0@'.format(has_clang))
if has_clang
  loops_flags = ['--', '-I' + meson.project_source_root() / 'dplasma-like']
  bench_loops_dep = declare_dependency(dependencies: bench_loops_dep,
    link_with: static_library('furl_bench_loops', 'cholesky.cpp', 'derived_factor.cpp',
      from_loops.process('cholesky.cpp', extra_args: loops_flags),
      dependencies: [furl_bench_needs, furl_la_private_dep]))
endif
