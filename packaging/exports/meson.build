# A library NAME exports what NAME.txt lists, if it is declared with
#   kwargs: installed_library, link_args: export_args[NAME], link_depends: export_script[NAME]
export_script = {'drop_in': files('drop_in.map')}
export_args = {'drop_in': ['-Wl,--version-script=' + meson.current_source_dir() / 'drop_in.map']}
version_script = find_program('version-script')
foreach name : ['furl', 'furl_cuda', 'furl_la', 'furl_la_cuda', 'furl_parsec']
  script = custom_target(input: name + '.txt', output: name + '.map',
    command: [version_script, '@INPUT@', meson.project_version(), '@OUTPUT@'])
  export_script += {name: [script]}
  export_args += {name: ['-Wl,--version-script=' + script.full_path()]}
endforeach
