compiler_include = include_directories('.')
subdir('syntax')
subdir('analysis')
