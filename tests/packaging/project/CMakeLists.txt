cmake_minimum_required(VERSION 3.20)
project(outside CXX)

find_package(Furl 0.1 REQUIRED)

add_executable(relay main.cpp)
furl_add_jdf(relay relay.jdf)
target_link_libraries(relay PRIVATE Furl::la)

# The folder of a program that has kernels of its own.
if(KERNELS)
  enable_language(CUDA)
  add_executable(kernels ${KERNELS}/main.cpp ${KERNELS}/twice.cu)
  furl_add_jdf(kernels CUDA ${KERNELS}/affine.jdf)
  target_compile_definitions(kernels PRIVATE OFFSET=1)
endif()
