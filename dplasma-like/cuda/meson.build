la_cuda_sources = files('module.cpp')
la_cuda_kernels = files('kernels.cu')
