# furl_add_jdf(TARGET [CUDA] FILE.jdf...)
#
# Compiles each graph into TARGET, and links that with Furl::furl. Sources of TARGET, and of what
# links it, include a graph as "FILE.jdf.hpp". CUDA is for graphs with CUDA bodies: the project's
# CUDA compiler gets them, unless Furl was built without CUDA.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(furl_add_jdf target)
  cmake_parse_arguments(PARSE_ARGV 1 given CUDA "" "")
  if(NOT TARGET ${target} OR NOT given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "furl_add_jdf takes a target that exists, and then its .jdf files")
  endif()
  get_target_property(target_folder ${target} BINARY_DIR)
  if(NOT target_folder STREQUAL CMAKE_CURRENT_BINARY_DIR)
    # CMake would not find the commands that make the sources.
    message(FATAL_ERROR "furl_add_jdf must be called in the directory that defines ${target}")
  endif()

  set(extension cpp)
  get_target_property(has_cuda Furl::furl FURL_HAS_CUDA)
  if(given_CUDA AND has_cuda)
    _furl_use_cuda(${target})
    set(extension cu)
  endif()
  # A folder for each target, so that two of them never race to make one file.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.furl")
  foreach(jdf IN LISTS given_UNPARSED_ARGUMENTS)
    _furl_add_graph(${target} "${jdf}" "${folder}" ${extension})
  endforeach()
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  _furl_link(${target} Furl::furl)
endfunction()

# Not target_link_libraries, whose plain and keyword forms cannot be mixed on the caller's target.
function(_furl_link target)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${ARGN})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${ARGN})
endfunction()

function(_furl_use_cuda target)
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR "furl_add_jdf(${target} CUDA ...) needs enable_language(CUDA)")
  endif()
  find_package(CUDAToolkit 13 REQUIRED)
  _furl_link(${target} CUDA::cudart CUDA::cublas CUDA::cusolver)
  # The static libcudart would be a second CUDA runtime beside libfurl's.
  set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    # These do not know that nvcc has C++20, and would ask it for C++17.
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>")
  else()
    target_compile_features(${target} PRIVATE cuda_std_20)
  endif()
endfunction()

function(_furl_add_graph target jdf folder extension)
  get_filename_component(jdf "${jdf}" ABSOLUTE)
  get_filename_component(name "${jdf}" NAME)
  get_filename_component(source_folder "${jdf}" DIRECTORY)
  get_property(names TARGET ${target} PROPERTY FURL_GRAPHS)
  if(name IN_LIST names)
    message(FATAL_ERROR "furl_add_jdf: two graphs of ${target} are called ${name}")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY FURL_GRAPHS "${name}")

  # furlc reads the inline C for its proofs, and must see it as the compiler will.
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(outputs "${folder}/${name}.hpp" "${folder}/${name}.${extension}")
  add_custom_command(OUTPUT ${outputs}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND Furl::furlc "${jdf}" "$<$<STREQUAL:${extension},cu>:--cu>" -o "${folder}/${name}" --
      "-I$<JOIN:${includes},;-I>" "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>"
    DEPENDS "${jdf}" "$<TARGET_FILE:Furl::furlc>"
    COMMENT "Compiling the graph ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE ${outputs})
  # The prologue may include files beside the graph, and the header repeats those lines.
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${source_folder}>")
endfunction()

cmake_policy(POP)
