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

subdir('runtime')
subdir('dsl-grammar')
subdir('compiler')
subdir('dplasma-like')
subdir('jdf-examples')
subdir('tools')
catch2_dep = dependency('catch2', required: get_option('tests'))
if catch2_dep.found()
  subdir('tests')
endif
