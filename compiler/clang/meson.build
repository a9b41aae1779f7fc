fs = import('fs')

# Clang's headers and its library must agree on a sanitizer, and the library has none.
clang_option = get_option('clang').require(get_option('b_sanitize') == 'none',
  error_message: 'Clang cannot be used in a sanitized build')

# Not dependency('llvm'), which knows no version newer than Meson and may pick one without Clang.
has_clang = false
foreach suffix : ['-16', '', '-17', '-18', '-19', '-20', '-21', '-22']
  if has_clang or clang_option.disabled()
    break
  endif
  llvm_config = find_program('llvm-config' + suffix, version: '>=16', required: false)
  if llvm_config.found()
    llvm_headers = run_command(llvm_config, '--includedir', check: true).stdout().strip()
    llvm_folder = run_command(llvm_config, '--libdir', check: true).stdout().strip()
    llvm_libraries = [llvm_folder / 'libclang-cpp.so', llvm_folder / 'libLLVM.so']
    has_clang = (fs.exists(llvm_headers / 'clang/Tooling/Tooling.h') and
                 fs.exists(llvm_libraries[0]) and fs.exists(llvm_libraries[1]))
  endif
endforeach
clang_option.require(has_clang,
  error_message: 'it needs the headers and shared libraries of Clang and LLVM 16 or newer')

furlc_reader_paths = []

if not has_clang
  cpp_reader_dep = declare_dependency(sources: ['without_clang.cpp', 'findings.cpp', 'nest.cpp'],
    dependencies: analysis_dep)
  subdir_done()
endif

reader_args = ['-isystem', llvm_headers]
if llvm_headers == '/usr/include'
  reader_args = []
endif
if run_command(llvm_config, '--has-rtti', check: true).stdout().strip() != 'YES'
  reader_args += '-fno-rtti'
endif
# Clang looks for its own headers, such as stddef.h, beside the program that it is part of.
resource_folder = llvm_folder / 'clang' / llvm_config.version().split('.')[0]
reader_args += '-DCLANG_RESOURCE_FOLDER="@0@"'.format(resource_folder)
reader = executable('furl-cpp-reader',
  'reader/main.cpp', 'reader/terms.cpp', 'cpp_tokens.cpp', 'findings.cpp', 'nest.cpp',
  cpp_args: reader_args, link_args: llvm_libraries, dependencies: analysis_dep,
  build_rpath: llvm_folder, install_rpath: llvm_folder, override_options: front_end_options,
  install: true, install_dir: get_option('libexecdir'))

# The copy makes whatever links the library below wait for the reader, and follow its changes.
installed_reader = prefix_from['bindir'] / get_option('libexecdir') / reader.name()
reader_paths = custom_target(output: 'reader_paths.cpp',
  input: configure_file(input: 'reader_paths.cpp.in', output: 'reader_paths.txt', configuration: {
    'installed': installed_reader,
    'built': reader.full_path(),
  }),
  command: ['cp', '@INPUT@', '@OUTPUT@'], depends: reader)
# The tests run from many folders and need the whole path, but an installed furlc must not refer to
# the build folder. With these definitions in furlc, the linker passes over the library's.
furlc_reader_paths = configure_file(input: 'reader_paths.cpp.in', output: 'furlc_reader_paths.cpp',
  configuration: {'installed': installed_reader, 'built': 'clang' / reader.name()})

cpp_reader_library = static_library('furlc_read_cpp',
  'cpp_tokens.cpp', 'findings.cpp', 'flow_warnings.cpp', 'nest.cpp', 'prelude.cpp', 'read_cpp.cpp',
  'run_reader.cpp', 'snippets.cpp', 'unit.cpp', reader_paths,
  dependencies: analysis_dep, override_options: front_end_options)
cpp_reader_dep = declare_dependency(link_with: cpp_reader_library, dependencies: analysis_dep)
