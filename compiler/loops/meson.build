loops_library = static_library('furlc_loops',
  'assumptions.cpp', 'dataflow.cpp', 'definitions.cpp', 'dependencies.cpp', 'derive.cpp',
  'distinct_collections.cpp', 'nest_model.cpp', 'priority.cpp', 'statements.cpp',
  'task_classes.cpp', 'write_jdf.cpp',
  dependencies: infer_dep, override_options: front_end_options)
loops_dep = declare_dependency(link_with: loops_library, dependencies: [infer_dep, cpp_reader_dep])
