# tools/fuzz makes a build in which these are libFuzzer's. Elsewhere they replay their inputs.
root = meson.project_source_root()

# They have their own copies of the sources, so that fuzzing needs neither furlc nor the library.
# name: [sources, dependencies]
foreach name, target : {
  'jdf': [[], analysis_dep],
  'jdf_passes': [[emit_sources, root / 'compiler/driver/analyse.cpp'],
                 [isl_dep, cpp_reader_dep, infer_dep, proof_dep]],
  'matrix_market': [[root / 'dplasma-like/io/line_reader.cpp', root / 'dplasma-like/io/parser.cpp',
                     root / 'dplasma-like/io/words.cpp'], furl_private_dep],
  'profile': [root / 'dplasma-like/tuning/profile.cpp', furl_private_dep],
  'machine': [[], furl_private_dep],
  'models': [[], furl_private_dep],
}
  fuzzer = executable('fuzz_' + name, name + '.cpp', target[0], is_fuzzing ? [] : 'replay.cpp',
    include_directories: [furl_la_include, furl_la_private_include], dependencies: target[1],
    link_args: is_fuzzing ? '-fsanitize=fuzzer' : [], override_options: is_fuzzing ? [] : quick_build)
  test('inputs of the fuzzer of ' + name, fuzzer, suite: 'unit', timeout: 120,
    args: meson.current_source_dir() / 'inputs' / name.replace('_passes', ''))
endforeach
