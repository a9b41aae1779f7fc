# Each example is a whole program. The tests build and run them.
example_dependencies = [furl_dep, dependency('openblas'), dependency('lapacke')]
examples = {}
foreach name : ['01_hello', '02_chain', '03_broadcast', '04_gather', '05_reduction_tree',
                '06_wavefront', '07_stencil', '08_cholesky', '10_hierarchy', '11_policy',
                '13_fmm', '14_multifrontal', '15_reduce']
  examples += {name: executable(name, jdf.process(name + '.jdf'),
    dependencies: example_dependencies, override_options: ['optimization=0'])}
endforeach
examples += {'12_teams': executable('12_teams', jdf.process('12_teams.jdf'),
  dependencies: [example_dependencies, dependency('openmp')], override_options: ['optimization=0'])}
examples += {'09_gpu': executable('09_gpu', cuda_jdf.process('09_gpu.jdf'),
  dependencies: [example_dependencies, furl_cuda_dep], link_language: 'cpp',
  override_options: ['optimization=0'])}
examples += {'17_converge': executable('17_converge', '17_converge.cpp',
  dependencies: furl_dep, override_options: ['optimization=0'])}
if has_clang
  subdir('16_three_forms')
endif
