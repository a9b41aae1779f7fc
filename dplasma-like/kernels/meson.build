la_sources += files(
  'blas.cpp',
  'cuda_kernels.cpp',
  'householder.cpp',
  'lu.cpp',
  'packed/bands.cpp',
  'packed/choice.cpp',
  'packed/multiply.cpp',
  'packed/products.cpp',
  'packed/reflect.cpp',
  'packed/self_test.cpp',
  'packed/space.cpp',
  'packed/triangles.cpp',
  'qr.cpp',
  'qr_panel.cpp',
)
if host_machine.cpu_family() == 'x86_64'
  la_sources += files('packed/avx2.cpp', 'packed/avx512.cpp')
endif
