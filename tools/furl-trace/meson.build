furl_trace_exe = executable('furl-trace', 'critical_path.cpp', 'gantt.cpp', 'main.cpp', 'trace.cpp',
  dependencies: [fmt_dep, cxxopts_dep, dependency('nlohmann_json')],
  override_options: ['optimization=1'],
  install: true,
)
