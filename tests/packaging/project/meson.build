project('outside', 'cpp', default_options: ['cpp_std=c++20'])

furl_dep = dependency('furl', version: '>=0.1')
jdf = generator(find_program('furlc'), output: ['@PLAINNAME@.hpp', '@PLAINNAME@.cpp'],
  arguments: ['@INPUT@', '-o', '@BUILD_DIR@/@PLAINNAME@'])

executable('relay', 'main.cpp', jdf.process('relay.jdf'), cpp_args: '-DWITHOUT_LA',
  dependencies: furl_dep)
