cpp_reader_dep = declare_dependency(sources: 'without_clang.cpp')
