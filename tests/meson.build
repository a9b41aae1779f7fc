# Test code is compiled without optimisation, which halves the time of the build.
quick_build = ['optimization=0']
tests_include = include_directories('.')
catch2_main = static_library('catch2_main', 'support/catch2_main.cpp',
  dependencies: catch2_dep, override_options: quick_build)
test_dep = declare_dependency(
  link_with: catch2_main, dependencies: [catch2_dep, fmt_dep], include_directories: tests_include)

# `mpi_run, TRANSPORT, RANKS, program, arguments...` keeps a test on this machine.
mpi_run = find_program('support/mpi-run')

# No test reads or writes the developer's own profile.
add_test_setup('usual', env: {'FURL_PROFILE': 'none'}, is_default: true)

subdir('fake-gpu')
subdir('dsl-grammar')
subdir('compiler')
subdir('runtime')
subdir('dplasma-like')
subdir('tools')
subdir('jdf-examples')
subdir('furl-bench')
