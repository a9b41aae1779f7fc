subdir('furl-la')
subdir('furl-sim')
subdir('furl-trace')
if builds['benchmarks']
  subdir('furl-bench')
  subdir('gpu-bench')
endif
