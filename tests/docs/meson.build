if not (mpi_dep.found() and has_clang)
  subdir_done()
endif

fs = import('fs')
cuda_folder = cuda_dep.found() ? fs.parent(fs.parent(find_program('nvcc').full_path())) : []
test('the manual\'s samples', find_program('samples'), args: [meson.project_build_root(), cuda_folder],
  env: cuda_dep.found() ? fake_gpu_env : {},
  depends: [furlc, furl_la_exe, furl_sim_exe, cuda_dep.found() ? fake_gpu_libs : []],
  suite: 'mpi', is_parallel: false, timeout: 300)
