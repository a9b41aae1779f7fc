# Enumeration takes most of the tests' time, so it is optimised.
brute_force = static_library('brute_force', 'brute_force.cpp', dependencies: syntax_dep)
proof_test = executable('proof_test',
  'verdict.cpp', 'faults_test.cpp', 'sizes_test.cpp', 'order_test.cpp', 'mutation_test.cpp',
  'reductions_test.cpp',
  cpp_args: '-DFURL_SOURCE_TREE="@0@"'.format(meson.project_source_root()),
  link_with: brute_force, dependencies: [infer_dep, proof_dep, test_dep], override_options: quick_build)
test('proofs', proof_test, suite: 'unit', timeout: 300)
test('many mutants', proof_test, args: '[many]', suite: 'full', priority: 1, timeout: 1200)

test('proof commands', find_program('commands'), args: furlc, suite: 'unit', timeout: 120)
