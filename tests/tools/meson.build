subdir('furl-la')
