# Test code is compiled without optimisation, which halves the time of the build.
quick_build = ['optimization=0']
tests_include = include_directories('.')
catch2_main = static_library('catch2_main', 'support/catch2_main.cpp',
  dependencies: catch2_dep, override_options: quick_build)
test_dep = declare_dependency(
  link_with: catch2_main, dependencies: [catch2_dep, fmt_dep], include_directories: tests_include)

# `mpi_run, TRANSPORT, RANKS, program, arguments...` keeps a test on this machine.
mpi_run = find_program('support/mpi-run')

# No test reads or writes the developer's own profile or models.
add_test_setup('usual', is_default: true,
  env: {'FURL_PROFILE': 'none', 'XDG_CACHE_HOME': meson.current_build_dir() / 'cache'})

# A test that cannot share the machine waits for all before it. So the long ones that can have a
# `priority`, and run side by side at the start.

# Beside "steal" on cores and "multiprio" with GPUs, which every test has by default.
policies = ['steal', 'eager', 'priority', 'dmda', 'dmdas', 'heteroprio', 'multiprio']

subdir('fake-gpu')
subdir('dsl-grammar')
subdir('compiler')
subdir('runtime')
subdir('dplasma-like')
subdir('tools')
subdir('jdf-examples')
subdir('furl-bench')
subdir('packaging')
subdir('docs')
subdir('hosts')
subdir('fuzz')
