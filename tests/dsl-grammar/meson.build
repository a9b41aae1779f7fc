test('the editors know every keyword', find_program('keywords-test'), suite: 'unit')
test('highlighting in Vim', find_program('vim-test'), suite: 'unit')
