# Each library has a copy of its own, since RTLD_NEXT goes by where it is called from.
drop_in_dep = declare_dependency(
  link_whole: static_library('furl_drop_in', 'entry.cpp', dependencies: furl_la_private_dep,
    gnu_symbol_visibility: 'hidden', pic: true),
  dependencies: [furl_la_private_dep, dependency('dl')])
