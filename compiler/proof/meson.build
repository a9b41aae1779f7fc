# Enumeration is the one part of furlc that is slow without optimisation.
enumeration_library = static_library('furlc_enumeration',
  'channel.cpp', 'enumerate.cpp', 'evaluate.cpp', 'races.cpp', 'unrolled.cpp',
  dependencies: analysis_dep)

proof_library = static_library('furlc_proof',
  'claim.cpp', 'conventions.cpp', 'exact_evidence.cpp', 'explain.cpp', 'given_sizes.cpp',
  'judge.cpp', 'model.cpp', 'plain_graph.cpp', 'prove.cpp', 'remedies.cpp', 'roles.cpp',
  'sampled_evidence.cpp', 'samples.cpp', 'schedule.cpp',
  'sharing.cpp', 'symbolic.cpp', 'symbolic_cycles.cpp', 'symbolic_races.cpp',
  dependencies: isl_dep, link_whole: enumeration_library, override_options: front_end_options)
proof_dep = declare_dependency(link_with: proof_library, dependencies: isl_dep)
