# Even unoptimised, the front end reads a large .jdf in milliseconds, and it builds much faster.
is_fuzzing = '-fsanitize=fuzzer-no-link' in get_option('cpp_args')
front_end_options = is_fuzzing ? [] : ['optimization=0']

syntax_library = static_library('furlc_syntax',
  'arithmetic.cpp', 'diagnostics.cpp', 'parse.cpp', 'source.cpp', 'spelling.cpp', 'token_list.cpp',
  'token_stream.cpp', 'tree_builder.cpp', jdf_parser, jdf_scanner,
  include_directories: compiler_include, dependencies: fmt_dep,
  override_options: front_end_options)
syntax_dep = declare_dependency(
  link_with: syntax_library, include_directories: compiler_include, dependencies: fmt_dep)
