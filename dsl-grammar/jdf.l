/* The tokens of a .jdf file. What a rule does with its text is in syntax/token_list.hpp. */

%option reentrant noyywrap nounput noinput nodefault never-interactive 8bit warn
%option prefix="furl_jdf_" extra-type="furl::compiler::TokenList*"

%{
#include <memory>
#include <new>

#include "syntax/token_list.hpp"

using Kind = furl::compiler::Parser::token;

#define YY_USER_ACTION yyextra->advance(yyleng);

/* Gives back all but the first `count` characters of the match. */
#define KEEP(count) do { yyless(count); yyextra->keep(count); } while (false)
%}

/* BODY_HEAD is the rest of the line after the word BODY, and PROPERTIES the brackets on it. */
%s PROPERTIES
%x BODY_HEAD BODY_CODE BLOCK INLINE

blank    [ \t\r\f\v]
space    [ \t\r\f\v\n]
word     [A-Za-z_][A-Za-z0-9_]*
comment  "/*"([^*]|"*"+[^*/])*"*"+"/"
unclosed "/*"([^*]|"*"+[^*/])*"*"*
string   \"([^"\\\n]|\\.)*

%%

{space}+                            ;
<INITIAL,PROPERTIES,BODY_HEAD>{
  "//".*|{comment}                  ;
  {unclosed}                        { yyextra->reject("this comment has no closing '*/'"); }
}

extern{space}*\"C\"{space}*"%{"({blank}*\n)?  { yyextra->open_code(); BEGIN(BLOCK); }
<BLOCK>{
  "%}"                              { yyextra->close_code(Kind::CODE_BLOCK); BEGIN(INITIAL); }
  [^%]+|"%"                         ;
  <<EOF>>                           { yyextra->abandon_code("this block has no closing '%}'");
                                      BEGIN(INITIAL); }
}

inline_c/{space}*"%"c?"{"           ;
"%"c?"{"                            { yyextra->open_code(); BEGIN(INLINE); }
<INLINE>{
  "%}"                              { yyextra->close_code(Kind::INLINE_CODE);
                                      BEGIN(yyextra->in_body_head() ? PROPERTIES : INITIAL); }
  "%{"                              { yyextra->abandon_code("this inline C has no closing '%}'");
                                      yyextra->open_code(); }
  [^%]+|"%"                         ;
  <<EOF>>                           { yyextra->abandon_code("this inline C has no closing '%}'");
                                      BEGIN(INITIAL); }
}

<PROPERTIES>{
  "]"                               { yyextra->add(Kind::RIGHT_BRACKET); BEGIN(BODY_HEAD); }
  /* The bracket was left open: spare the user an error for every line of the code. */
  [{;#]|END                         { KEEP(0); yyextra->open_body(); BEGIN(BODY_CODE); }
}
<BODY_HEAD>{
  {blank}+                          ;
  "["                               { yyextra->add(Kind::LEFT_BRACKET); BEGIN(PROPERTIES); }
  \n                                { yyextra->open_body(); BEGIN(BODY_CODE); }
  "{"                               { KEEP(0); yyextra->open_body(); BEGIN(BODY_CODE); }
  [^[{/ \t\r\f\v\n].*|"/"           { yyextra->reject("only properties in [ ] may follow BODY: "
                                                      "the code starts on the next line"); }
  <<EOF>>                           { yyextra->open_body(); BEGIN(BODY_CODE); }
}
<BODY_CODE>{
  ^{blank}*(?i:end){blank}*\n       { yyextra->close_code(Kind::BODY_CODE_TEXT); BEGIN(INITIAL); }
  ^{blank}*END{blank}*("//".*|"/*".*"*/"{blank}*)\n {
                                      yyextra->close_code(Kind::BODY_CODE_TEXT); BEGIN(INITIAL); }
  ^{blank}*BODY{blank}*("[".*)?\n   { yyextra->abandon_code("this BODY has no END before the next");
                                      KEEP(0); BEGIN(INITIAL); }
  .*\n                              ;
  .                                 ;
  <<EOF>>                           { yyextra->abandon_code("this BODY has no END");
                                      BEGIN(INITIAL); }
}

"%"{word}                           { if (!yyextra->add_directive()) {
                                        KEEP(1);
                                        yyextra->add(Kind::PERCENT);
                                      } }
{word}                              { if (yyextra->add_word() == Kind::BODY) BEGIN(BODY_HEAD); }
{word}("."{word})+                  { yyextra->add(Kind::DOTTED_NAME); }
[0-9]+                              { yyextra->add_integer(); }
[0-9]+("."[0-9]|[A-Za-z_])[A-Za-z0-9_]* {
                                      yyextra->reject("numbers in a formula are decimal integers; "
                                                      "put other C++ in quotes"); }
{string}\"                          { yyextra->add_string(); }
{string}\\?                         { yyextra->reject("this string has no closing quote"); }

"<-"   { yyextra->add(Kind::LEFT_ARROW); }
"->"   { yyextra->add(Kind::RIGHT_ARROW); }
"("    { yyextra->add(Kind::LEFT_PARENTHESIS); }
")"    { yyextra->add(Kind::RIGHT_PARENTHESIS); }
"["    { yyextra->add(Kind::LEFT_BRACKET); }
"]"    { yyextra->add(Kind::RIGHT_BRACKET); }
","    { yyextra->add(Kind::COMMA); }
":"    { yyextra->add(Kind::COLON); }
";"    { yyextra->add(Kind::SEMICOLON); }
"?"    { yyextra->add(Kind::QUESTION); }
"="    { yyextra->add(Kind::ASSIGN); }
".."   { yyextra->add(Kind::DOTS); }
"!"    { yyextra->add(Kind::NOT); }
"*"    { yyextra->add(Kind::STAR); }
"/"    { yyextra->add(Kind::SLASH); }
"%"    { yyextra->add(Kind::PERCENT); }
"+"    { yyextra->add(Kind::PLUS); }
"-"    { yyextra->add(Kind::MINUS); }
"<<"   { yyextra->add(Kind::SHIFT_LEFT); }
">>"   { yyextra->add(Kind::SHIFT_RIGHT); }
"<"    { yyextra->add(Kind::LESS); }
"<="   { yyextra->add(Kind::LESS_EQUAL); }
">"    { yyextra->add(Kind::GREATER); }
">="   { yyextra->add(Kind::GREATER_EQUAL); }
"=="   { yyextra->add(Kind::EQUAL); }
"!="   { yyextra->add(Kind::NOT_EQUAL); }
"^"    { yyextra->add(Kind::CARET); }
"&"|"&&"  { yyextra->add(Kind::AND); }
"|"|"||"  { yyextra->add(Kind::OR); }

[\xC2-\xF4][\x80-\xBF]{1,3}|.       { yyextra->reject_character(); }

%%

std::vector<furl::compiler::Token> furl::compiler::scan(const Source& source,
                                                        Diagnostics& diagnostics) {
  // With a newline at the end, the rules need no second form for the last line.
  const bool complete = source.text.empty() || source.text.back() == '\n';
  const std::string text = complete ? source.text : source.text + '\n';
  TokenList tokens(text, diagnostics);

  yyscan_t scanner = nullptr;
  if (yylex_init_extra(&tokens, &scanner) != 0) throw std::bad_alloc();
  const std::unique_ptr<void, int (*)(yyscan_t)> owner(scanner, yylex_destroy);
  yy_scan_bytes(text.data(), static_cast<int>(text.size()), scanner);
  yylex(scanner);
  return tokens.finish();
}
