emit_sources = files(
  'class_bodies.cpp',
  'class_domain.cpp',
  'class_edges.cpp',
  'class_inspect.cpp',
  'class_run.cpp',
  'class_scans.cpp',
  'class_steps.cpp',
  'code_writer.cpp',
  'formula_printer.cpp',
  'generate.cpp',
  'graph_type.cpp',
  'names.cpp',
)
