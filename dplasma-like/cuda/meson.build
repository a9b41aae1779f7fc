la_cuda_sources = files('module.cpp')
la_cuda_kernels = files('diagonal_kernels.cu')
