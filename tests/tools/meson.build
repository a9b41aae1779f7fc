subdir('furl-la')
subdir('gpu-check')
