project('furl', 'cpp',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'optimization=2', 'warning_level=2',
                    'b_ndebug=if-release'],
)

cpp = meson.get_compiler('cpp')
fmt_dep = dependency('fmt')
cxxopts_dep = dependency('cxxopts')
# std::regex would triple the time that each command's options take to compile.
cxxopts_dep = declare_dependency(dependencies: cxxopts_dep, compile_args: '-DCXXOPTS_NO_REGEX')

cuda_dep = dependency('', required: false)
if add_languages('cuda', required: get_option('cuda'), native: false)
  cuda_dep = dependency('cuda', version: '>=13', modules: ['cudart'], include_type: 'system',
    required: get_option('cuda'))
endif
if cuda_dep.found()
  # Not cuda_std, whose default would miss a build folder that was set up without CUDA.
  add_project_arguments('--std=c++20', language: 'cuda')
  cuda_headers_dep = cuda_dep.partial_dependency(compile_args: true, includes: true)
  cuda_math_dep = dependency('cuda', modules: ['cublas', 'cusolver'], include_type: 'system')
endif

builds = {}
foreach part : ['examples', 'benchmarks']
  builds += {part: get_option(part).disable_auto_if(meson.is_subproject()).allowed()}
endforeach
# The tests run both, so asking for the tests brings them along.
catch2_dep = dependency('catch2', required: get_option('tests').disable_auto_if(
  meson.is_subproject() or not (builds['examples'] and builds['benchmarks'])))
if catch2_dep.found()
  builds = {'examples': true, 'benchmarks': true}
endif

subdir('packaging/layout')
subdir('packaging/exports')
subdir('runtime')
subdir('dsl-grammar')
subdir('compiler')
subdir('dplasma-like')
if builds['examples']
  subdir('jdf-examples')
endif
subdir('tools')
subdir('packaging')
if catch2_dep.found()
  subdir('tests')
endif

report = {}
foreach name, part : {
  'MPI': [mpi_dep.found(), 'programs run on one rank'],
  'CUDA': [cuda_dep.found(), 'CUDA bodies are left out, and .cu files refused'],
  'Clang': [has_clang, 'no from-loops, and proofs do not see into C or C++'],
  'help2man': [help2man.found(), 'no man pages'],
}
  report += {name: part[0] ? true : [false, part[1]]}
endforeach
summary(report, section: 'Built with', bool_yn: true, list_sep: ': ')
summary(builds + {'tests': catch2_dep.found()}, section: 'Optional parts', bool_yn: true)
