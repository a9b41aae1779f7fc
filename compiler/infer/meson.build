infer_library = static_library('furlc_infer', 'expand.cpp', 'infer_outputs.cpp',
  dependencies: isl_dep, override_options: front_end_options)
infer_dep = declare_dependency(link_with: infer_library, dependencies: isl_dep)
