# How other projects find Furl: as a Meson subproject, and once it is installed.

# Each libfurl_NAME.so is furl-NAME to Meson and pkg-config, and Furl::NAME to CMake.
offered_libraries = {
  'la': [furl_la_lib, 'Dense linear algebra on Furl'],
  'lapack': [furl_lapack_lib, 'Serves calls of LAPACK; link it before the real one'],
}
if mpi_dep.found()
  offered_libraries += {
    'scalapack': [furl_scalapack_lib, 'Serves calls of ScaLAPACK; link it before the real one']}
endif

meson.override_find_program('furlc', furlc)
meson.override_dependency('furl', furl_dep)
foreach name, offered : offered_libraries
  meson.override_dependency('furl-' + name,
    declare_dependency(link_with: offered[0], dependencies: furl_la_dep))
endforeach

package_values = {
  'version': meson.project_version(),
  'has_mpi': mpi_dep.found().to_string(),
  'has_cuda': cuda_dep.found().to_string(),
  'has_clang': has_clang.to_string(),
}
subdir('cmake')
subdir('man')
subdir('pkgconfig')
