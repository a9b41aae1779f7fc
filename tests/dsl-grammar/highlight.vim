" Compares the groups that Vim gives the open file with those in $EXPECTED.
let s:wrong = []
for s:row in filter(readfile($EXPECTED), 'v:val !~ "^#"')
  let [s:line, s:text, s:group] = split(s:row)
  let s:column = stridx(getline(str2nr(s:line)), s:text) + 1
  let s:found = synIDattr(synID(str2nr(s:line), s:column, 0), 'name')
  if s:column == 0 || (empty(s:found) ? 'none' : s:found) !~# '^\(' . s:group . '\)$'
    call add(s:wrong, printf('expected %s, found "%s"', s:row, s:found))
  endif
endfor
if !empty(v:errmsg)
  call add(s:wrong, v:errmsg)
endif
call writefile(s:wrong, $REPORT)
qall!
