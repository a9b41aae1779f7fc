# Each page is its program's --help, so the two cannot drift apart.
help2man = find_program('help2man',
  required: get_option('man').disable_auto_if(meson.is_subproject()))
man_pages = []
if not help2man.found()
  subdir_done()
endif

make_page = find_program('make-page')
documented = [
  [furlc, 'compile task graphs written in JDF'],
  [furl_la_exe, 'run, check and time routines of dense linear algebra'],
  [furl_sim_exe, 'simulate a task graph on a described machine'],
  [furl_trace_exe, 'draw a traced run, and find its critical path'],
]
if builds['benchmarks']
  documented += [[furl_bench_exe, 'measure Furl beside its peers']]
endif
foreach page : documented
  man_pages += custom_target(output: page[0].name() + '.1',
    command: [make_page, help2man, page, meson.project_version()], capture: true,
    install: true, install_tag: 'man', install_dir: get_option('mandir') / 'man1')
endforeach
