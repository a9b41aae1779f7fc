/* The grammar of a .jdf file. It accepts somewhat more than the language, such as a range in any
   argument, because analysis/check.hpp can say better what is wrong there. */

%require "3.8"
%language "c++"
%expect 0
%locations
%define api.namespace {furl::compiler}
%define api.parser.class {Parser}
%define api.location.type {furl::compiler::Location}
%define api.token.constructor
%define api.value.type variant
%define api.value.automove
%define parse.error custom
%define parse.lac full

%param {TokenStream& tokens}
%parse-param {TreeBuilder& tree}

%code requires {
#include "syntax/ast.hpp"

namespace furl::compiler {
class TokenStream;
class TreeBuilder;
}
}

%code {
#include "syntax/token_stream.hpp"
#include "syntax/tree_builder.hpp"

#define YYLLOC_DEFAULT(result, parts, count) \
  ((result) = spanning(YYRHSLOC(parts, (count) > 0 ? 1 : 0), YYRHSLOC(parts, count)))

namespace furl::compiler {
static Parser::symbol_type yylex(TokenStream& tokens) { return tokens.next(); }
}
}

%token <Name> NAME "a name" DOTTED_NAME "a name with members"
%token <Expr> INTEGER "a number" STRING "a string" INLINE_CODE "inline C"
%token <Code> CODE_BLOCK "an extern block" BODY_CODE_TEXT "the body's code"
%token OPTION "%option" ASSUME "%assume" SIMCOST BODY
%token READ WRITE RW CTL NEW NULL_DATA "NULL"
%token LEFT_ARROW "<-" RIGHT_ARROW "->" LEFT_PARENTHESIS "(" RIGHT_PARENTHESIS ")"
%token LEFT_BRACKET "[" RIGHT_BRACKET "]" COMMA "," COLON ":" SEMICOLON ";" ASSIGN "=" NOT "!"
%token QUESTION "?" DOTS ".."
%token STAR "*" SLASH "/" PERCENT "%" PLUS "+" MINUS "-" SHIFT_LEFT "<<" SHIFT_RIGHT ">>"
%token LESS "<" LESS_EQUAL "<=" GREATER ">" GREATER_EQUAL ">=" EQUAL "==" NOT_EQUAL "!="
%token CARET "^" AND "&&" OR "||"

/* Not in the text: after an error, TokenStream skips to a safe place and says which kind it is. */
%token RESUME_AT_ITEM RESUME_AT_FLOWS

%left "||"
%left "&&"
%left "^"
%left "==" "!="
%left "<" "<=" ">" ">="
%left "<<" ">>"
%left "+" "-"
%left "*" "/" "%"
%precedence "!"

%type <Name> any_name
%type <std::vector<Name>> parameters
%type <Expr> values expr formula reference
%type <std::optional<Expr>> simulated_cost priority
%type <std::vector<Expr>> arguments
%type <Property> property
%type <Properties> properties property_list
%type <BracketIndices> indices index_list
%type <std::vector<Definition>> definitions
%type <Endpoint> endpoint plain_endpoint task collection
%type <bool> arrow
%type <Dependency> route
%type <std::vector<Dependency>> dependencies
%type <Access> access
%type <std::vector<Flow>> flows
%type <std::vector<Body>> bodies

%%

file
  : %empty
  | file item
  | file error RESUME_AT_ITEM { yyerrok; }
  | file error RESUME_AT_FLOWS { yyerrok; } rest_of_class
  ;

rest_of_class
  : dependencies flows priority bodies {}
  ;

item
  : CODE_BLOCK                  { tree.add_block($1, @1); }
  | "%option" property          { tree.add_option($2); }
  | "%assume" expr              { tree.add_assumption($2, @2); }
  | NAME properties             { tree.add_global($1, $2, std::nullopt); }
  | NAME "=" expr properties    { tree.add_global($1, $4, $3); }
  | NAME "(" parameters ")" properties definitions simulated_cost ":" collection flows priority
    bodies                      { tree.add_class({$1, $3, $5, $6, $7, $9, $10, $11, $12, {}}); }
  ;

properties
  : %empty                      {}
  | "[" property_list "]"       { $$ = $2; }
  ;

property_list
  : property                    { $$.push_back($1); }
  | property_list property      { $$ = $1; $$.push_back($2); }
  ;

property
  : any_name                    { $$ = {$1, make_integer(1, @1)}; }
  | any_name "=" expr           { $$ = {$1, $3}; }
  ;

any_name
  : NAME                        { $$ = $1; }
  | DOTTED_NAME                 { $$ = $1; }
  ;

/* Task classes */

parameters
  : NAME                        { $$.push_back($1); }
  | parameters "," NAME         { $$ = $1; $$.push_back($3); }
  ;

definitions
  : %empty                                {}
  | definitions NAME "=" values           { $$ = $1; $$.push_back({$2, {}, $4}); }
  | definitions NAME "=" indices values   { $$ = $1; $$.push_back({$2, $4, $5}); }
  ;

indices
  : "[" index_list "]"                    { $$ = $2; }
  ;

index_list
  : NAME "=" values                       { $$.push_back({$1, $3}); }
  | index_list "," NAME "=" values        { $$ = $1; $$.push_back({$3, $5}); }
  ;

simulated_cost
  : %empty                      {}
  | SIMCOST expr                { $$ = $2; }
  ;

priority
  : %empty                      {}
  | ";" expr                    { $$ = $2; }
  ;

bodies
  : BODY properties BODY_CODE_TEXT          { $$.push_back({@1, $2, $3}); }
  | bodies BODY properties BODY_CODE_TEXT   { $$ = $1; $$.push_back({@2, $3, $4}); }
  ;

/* Flows */

flows
  : %empty                                      {}
  | flows access NAME properties dependencies   { $$ = $1; $$.push_back({$2, $3, $4, $5, {}}); }
  ;

access
  : %empty                      { $$ = Access::read_write; }
  | RW                          { $$ = Access::read_write; }
  | READ                        { $$ = Access::read; }
  | WRITE                       { $$ = Access::write; }
  | CTL                         { $$ = Access::control; }
  ;

dependencies
  : %empty                      {}
  | dependencies arrow route properties
      { $$ = $1; $$.push_back(make_dependency($2, {}, $3, $4, spanning(@2, @3))); }
  | dependencies arrow indices route properties
      { $$ = $1; $$.push_back(make_dependency($2, $3, $4, $5, spanning(@2, @4))); }
  ;

arrow
  : "<-"                        { $$ = true; }
  | "->"                        { $$ = false; }
  ;

route
  : plain_endpoint                      { $$.endpoint = $1; }
  | formula "?" endpoint                { $$.guard = $1; $$.endpoint = $3; }
  | formula "?" endpoint ":" endpoint   { $$.guard = $1; $$.endpoint = $3; $$.otherwise = $5; }
  ;

endpoint
  : plain_endpoint              { $$ = $1; }
  | indices task                { $$ = $2; $$.indices = $1; }
  ;

plain_endpoint
  : task                        { $$ = $1; }
  | collection                  { $$ = $1; }
  | NEW                         { $$ = make_endpoint(Endpoint::Kind::new_data, @$); }
  | "NULL"                      { $$ = make_endpoint(Endpoint::Kind::null, @$); }
  ;

task
  : NAME NAME "(" arguments ")" { $$ = make_endpoint(Endpoint::Kind::task, @$, $2, $4, $1); }
  ;

collection
  : NAME "(" arguments ")"      { $$ = make_endpoint(Endpoint::Kind::collection, @$, $1, $3); }
  ;

arguments
  : values                      { $$.push_back($1); }
  | arguments "," values        { $$ = $1; $$.push_back($3); }
  ;

/* Expressions */

values
  : expr                        { $$ = $1; }
  | expr ".." expr              { $$ = tree.node(Expr::Kind::range, @$, $1, $3); }
  | expr ".." expr ".." expr    { $$ = tree.node(Expr::Kind::range, @$, $1, $3, $5); }
  ;

expr
  : formula                     { $$ = $1; }
  | formula "?" expr ":" expr   { $$ = tree.node(Expr::Kind::choice, @$, $1, $3, $5); }
  ;

formula
  : INTEGER                     { $$ = $1; }
  | STRING                      { $$ = $1; }
  | INLINE_CODE                 { $$ = $1; }
  | reference                   { $$ = $1; }
  | "(" values ")"              { $$ = tree.parenthesized($2); }
  | "!" formula                 { $$ = tree.node(Expr::Kind::logical_not, @$, $2); }
  | "-" formula %prec "!"       { $$ = tree.negated($2, @$); }
  | formula "*" formula         { $$ = tree.binary($1, Operator::multiply, $3, @$); }
  | formula "/" formula         { $$ = tree.binary($1, Operator::divide, $3, @$); }
  | formula "%" formula         { $$ = tree.binary($1, Operator::remainder, $3, @$); }
  | formula "+" formula         { $$ = tree.binary($1, Operator::add, $3, @$); }
  | formula "-" formula         { $$ = tree.binary($1, Operator::subtract, $3, @$); }
  | formula "<<" formula        { $$ = tree.binary($1, Operator::shift_left, $3, @$); }
  | formula ">>" formula        { $$ = tree.binary($1, Operator::shift_right, $3, @$); }
  | formula "<" formula         { $$ = tree.binary($1, Operator::less, $3, @$); }
  | formula "<=" formula        { $$ = tree.binary($1, Operator::less_equal, $3, @$); }
  | formula ">" formula         { $$ = tree.binary($1, Operator::greater, $3, @$); }
  | formula ">=" formula        { $$ = tree.binary($1, Operator::greater_equal, $3, @$); }
  | formula "==" formula        { $$ = tree.binary($1, Operator::equal, $3, @$); }
  | formula "!=" formula        { $$ = tree.binary($1, Operator::not_equal, $3, @$); }
  | formula "^" formula         { $$ = tree.binary($1, Operator::bit_xor, $3, @$); }
  | formula "&&" formula        { $$ = tree.binary($1, Operator::logical_and, $3, @$); }
  | formula "||" formula        { $$ = tree.binary($1, Operator::logical_or, $3, @$); }
  ;

reference
  : any_name                    { $$ = make_reference($1); }
  | reference "->" any_name     { $$ = $1; $$.members += "->" + $3.text; $$.location = @$; }
  ;

%%

void furl::compiler::Parser::report_syntax_error(const context& where) const {
  std::vector<symbol_kind_type> expected(YYNTOKENS);
  expected.resize(where.expected_tokens(expected.data(), YYNTOKENS));
  tokens.recover(expected);
}

void furl::compiler::Parser::error(const Location& location, const std::string& message) {
  tree.diagnostics().error(location, message);
}
