examples += {'16_three_forms': executable('16_three_forms', 'main.cpp', jdf.process('written.jdf'),
  from_loops.process('derived.cpp'),
  dependencies: example_dependencies, override_options: ['optimization=0'])}
