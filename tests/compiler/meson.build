front_end_test = executable('front_end_test',
  'front_end.cpp', 'syntax/diagnostics_test.cpp', 'syntax/parse_test.cpp',
  'analysis/check_test.cpp', 'analysis/resolve_test.cpp',
  dependencies: [analysis_dep, test_dep], override_options: quick_build)
test('front end', front_end_test, suite: 'unit')

test('furlc commands', find_program('furlc-commands'), args: furlc, depends: furl_lib,
  suite: 'unit', timeout: 120)
