# Not Meson's pkgconfig module: whether its files can move is an option of whoever configures.
values = package_values + {
  'prefix': '${pcfiledir}/..' / prefix_from['libdir'],
  'cflags': ' '.join(cuda_args),
}
foreach folder : ['bindir', 'includedir', 'libdir']
  values += {folder: '${prefix}' / get_option(folder)}
endforeach

pc_folder = get_option('libdir') / 'pkgconfig'
configure_file(input: 'furl.pc.in', output: 'furl.pc', configuration: values,
  install_dir: pc_folder)
foreach name, offered : offered_libraries
  configure_file(input: 'library.pc.in', output: 'furl-@0@.pc'.format(name),
    configuration: values + {'name': name, 'description': offered[1]}, install_dir: pc_folder)
endforeach
