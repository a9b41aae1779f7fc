subdir('furl-la')
subdir('furl-sim')
subdir('gpu-check')
