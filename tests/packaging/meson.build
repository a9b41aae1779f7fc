packaging_env = {
  'FURL_BUILD': meson.global_build_root(),
  'FURL_VERSION': meson.project_version(),
  'HAS_MPI': mpi_dep.found().to_string(),
  'HAS_CUDA': cuda_dep.found().to_string(),
  'HAS_CLANG': has_clang.to_string(),
  'HAS_MAN': help2man.found().to_string(),
}

# The tests build this for themselves. Here it meets the warnings and the linter.
executable('outside_project', 'project/main.cpp', jdf.process('project/relay.jdf'),
  include_directories: 'project', dependencies: furl_la_dep, override_options: quick_build)

installed_targets = [furlc, furl_parsec_lib, furl_la_exe, furl_sim_exe, furl_trace_exe,
                     furl_bench_exe, man_pages]
foreach name, offered : offered_libraries
  installed_targets += offered[0]
endforeach
test('install from the build folder', find_program('from-build-folder'), args: get_option('prefix'),
  env: packaging_env, depends: installed_targets, suite: 'unit', is_parallel: false, timeout: 300)

# Each builds Furl again. With this folder's options, a compiler cache can spare most of that.
building = {'env': packaging_env, 'suite': 'full', 'is_parallel': false, 'timeout': 3600}
test('install from the dist archive', find_program('from-archive'),
  args: ['-Dwerror=@0@'.format(get_option('werror')), '-Doptimization=' + get_option('optimization')],
  kwargs: building)
test('use as a subproject', find_program('as-subproject'), kwargs: building)
