la_test_sources += [files('cuda_blas_test.cpp'), jdf.process('on_gpu.jdf')]
