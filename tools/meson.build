subdir('furl-la')
subdir('furl-bench')
