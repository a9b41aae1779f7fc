autocmd BufNewFile,BufRead *.jdf setfiletype jdf
