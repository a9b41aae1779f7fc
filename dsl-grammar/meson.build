bison = find_program('bison', version: '>=3.8')
flex = find_program('flex')

jdf_parser = custom_target('jdf_parser',
  input: 'jdf.y', output: ['jdf_parser.cpp', 'jdf_parser.hpp'],
  command: [bison, '-Wall', '-Werror=conflicts-sr,conflicts-rr', '--output=@OUTPUT0@',
            '--header=@OUTPUT1@', '@INPUT@'])
jdf_scanner = custom_target('jdf_scanner',
  input: 'jdf.l', output: 'jdf_scanner.cpp', command: [flex, '--outfile=@OUTPUT@', '@INPUT@'])
