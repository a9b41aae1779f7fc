isl_needs = [analysis_dep, threads_dep, dependency('isl')]
isl_library = static_library('furlc_isl',
  'affine.cpp', 'from_isl.cpp', 'isl_context.cpp', 'local_scan.cpp', 'loop_builder.cpp',
  dependencies: isl_needs, override_options: front_end_options)
isl_dep = declare_dependency(link_with: isl_library, dependencies: isl_needs)
