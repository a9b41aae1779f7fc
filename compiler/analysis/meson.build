analysis_library = static_library('furlc_analysis',
  'bodies.cpp', 'c_text.cpp', 'check.cpp', 'classes.cpp', 'costs.cpp', 'cpp_type.cpp',
  'declarations.cpp',
  'edges.cpp', 'expression.cpp', 'flow_types.cpp', 'flows.cpp', 'formulas.cpp', 'globals.cpp',
  'interface.cpp', 'jdf_text.cpp', 'limits.cpp', 'options.cpp', 'reductions.cpp',
  'remote_reads.cpp', 'resolver.cpp', 'supported.cpp',
  dependencies: syntax_dep, override_options: front_end_options)
analysis_dep = declare_dependency(link_with: analysis_library, dependencies: syntax_dep)

subdir('isl')
