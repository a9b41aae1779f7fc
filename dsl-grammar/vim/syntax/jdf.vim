" The .jdf task graphs of Furl and PaRSEC. The tokens are those of jdf.l.
if exists('b:current_syntax')
  finish
endif

syntax include @jdfCpp syntax/cpp.vim
unlet! b:current_syntax
syntax case match

syntax cluster jdfFormula contains=jdfComment,jdfInline,jdfInlineWord,jdfString,jdfNumber,
      \jdfBadNumber,jdfOperator

" Where several items start at one place, the last wins.
syntax match jdfOperator /\.\.\|[-+*\/%^?:;<>=!&|]/
syntax match jdfArrow /<-\|\w\@1<!->\|->\w\@!/
syntax match jdfNumber /\<\d\+/
syntax match jdfBadNumber /\<\d\+\%(\.\d\|\h\)\w*/
syntax region jdfString start=/"/ skip=/\\./ end=/"\|$/
syntax match jdfComment "//.*" contains=jdfTodo,@Spell
syntax region jdfComment start="/\*" end="\*/" contains=jdfTodo,@Spell
syntax keyword jdfTodo contained TODO FIXME XXX

syntax match jdfCall /\<\h\w*\ze\s*(/
syntax match jdfClass /^\s*\zs\h\w*\ze\s*([[:alnum:]_, \t]*)\s*\%($\|\[\|\/[\/*]\|\w\+\s*=\)/
syntax keyword jdfMode READ RO RW WRITE WO CTL
syntax keyword jdfConstant NEW NULL
syntax keyword jdfKeyword SIMCOST

syntax match jdfProperty contained /\<\h\w*\%(\.\h\w*\)*\ze\s*==\@!/
syntax match jdfSwitch contained /\c\<\%(on\|off\|true\|false\|yes\|no\)\>/
syntax cluster jdfProperties contains=@jdfFormula,jdfProperty,jdfSwitch
syntax region jdfBrackets start=/\[/ end=/\]\|\ze<-\|^\ze\s*BODY\>/ contains=@jdfProperties
syntax region jdfOption matchgroup=jdfDirective start=/\c^\s*\zs%option\>/ end=/$/
      \ contains=@jdfProperties
syntax match jdfDirective /\c^\s*\zs%assume\>/

" keepend, since code ends at its delimiter even inside a // comment or an open brace.
syntax match jdfInlineWord /\<inline_c\ze\_s*%c\={/
syntax region jdfInline matchgroup=jdfDelimiter start=/%c\={/ end=/%}/ keepend contains=@jdfCpp
syntax region jdfBlock matchgroup=jdfDelimiter start=/\<extern\_s*"C"\_s*%{/ end=/%}/ keepend
      \ contains=@jdfCpp

syntax region jdfBody matchgroup=jdfBodyWord
      \ start=/^\s*\zsBODY\>/ start=/\c^\s*\zsbody\>\%(\s*[=(]\)\@!/
      \ end=/\c^\s*end\ze\s*$/ end=/^\s*END\ze\s*\%(\/\/\|\/\*.*\*\/\s*$\)/
      \ end=/^\ze\s*BODY\s*\%(\[\|$\)/ keepend contains=@jdfCpp,jdfBodyBrackets
syntax region jdfBodyBrackets contained start=/\c\%(^\s*body\>[^{]*\)\@200<=\[/ end=/\]\|\ze{/
      \ contains=@jdfProperties

" A body may be of any length, and C++'s own rules for synchronising know nothing of it.
syntax sync clear
syntax sync fromstart

highlight default link jdfArrow Statement
highlight default link jdfBadNumber Error
highlight default link jdfBodyWord PreProc
highlight default link jdfCall Identifier
highlight default link jdfClass Function
highlight default link jdfComment Comment
highlight default link jdfConstant Constant
highlight default link jdfDelimiter PreProc
highlight default link jdfDirective PreProc
highlight default link jdfInlineWord PreProc
highlight default link jdfKeyword Keyword
highlight default link jdfMode StorageClass
highlight default link jdfNumber Number
highlight default link jdfOperator Operator
highlight default link jdfProperty Type
highlight default link jdfString String
highlight default link jdfSwitch Boolean
highlight default link jdfTodo Todo

let b:current_syntax = 'jdf'
