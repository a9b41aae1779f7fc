infer_library = static_library('furlc_infer',
  'arrange.cpp', 'awaiting.cpp', 'conditions.cpp', 'cover.cpp', 'edge_model.cpp', 'expand.cpp',
  'infer_outputs.cpp', 'invert.cpp', jdf_parser[1],
  dependencies: isl_dep, override_options: front_end_options)
infer_dep = declare_dependency(link_with: infer_library, dependencies: isl_dep)
