# How installed files find one another: by relative paths alone, so that the prefix can be moved.
prefix_from = {}
foreach folder : ['bindir', 'libdir']
  steps = []
  foreach level : get_option(folder).split('/')
    steps += level == '.' ? '.' : '..'
  endforeach
  # Meson leaves a folder absolute only if it is outside the prefix, and then nothing can move.
  is_outside = get_option(folder).startswith('/')
  prefix_from += {folder: is_outside ? get_option('prefix') : '/'.join(steps)}
endforeach

# Generated code depends on the layout of furl::detail, which any minor release may change.
release = meson.project_version().split('.')
installed_library = {
  'version': meson.project_version(),
  'soversion': release[0] + '.' + release[1],
  'install': true,
  'install_rpath': '$ORIGIN',
}
installed_program = {
  'install': true,
  'install_rpath': '$ORIGIN' / prefix_from['bindir'] / get_option('libdir'),
}
