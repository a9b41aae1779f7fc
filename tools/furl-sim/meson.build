furl_sim_exe = executable('furl-sim', 'main.cpp', 'routines.cpp',
  dependencies: [furl_private_dep, furl_la_dep, cxxopts_dep],
  override_options: ['optimization=0'],
  kwargs: installed_program,
)
install_subdir('machines', install_dir: get_option('datadir') / 'furl')
furl_sim_machines = meson.current_source_dir() / 'machines'
