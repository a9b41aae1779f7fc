# Not Meson's cmake module, which needs CMake itself to be installed.
cmake_folder = get_option('libdir') / 'cmake' / 'Furl'
values = package_values + {
  'libraries': ' '.join(offered_libraries.keys()),
  'soversion': installed_library['soversion'],
  'pointer_bytes': cpp.sizeof('void*'),
  'prefix': '${_furl_here}/../..' / prefix_from['libdir'],
}
foreach folder : ['bindir', 'includedir', 'libdir']
  values += {folder: '${_furl_prefix}' / get_option(folder)}
endforeach
foreach name : ['FurlConfig.cmake', 'FurlConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, configuration: values,
    install_dir: cmake_folder, install_tag: 'devel')
endforeach
install_data('FurlAddJdf.cmake', install_dir: cmake_folder, install_tag: 'devel')
