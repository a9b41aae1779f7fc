subdir('furl-la')
subdir('furl-bench')
subdir('gpu-bench')
