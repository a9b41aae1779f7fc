#include "syntax/parse.hpp"

#include "syntax/token_stream.hpp"
#include "syntax/tree_builder.hpp"

namespace furl::compiler {

Program parse(const Source& source, Diagnostics& diagnostics) {
  TokenStream tokens(scan(source, diagnostics), diagnostics);
  TreeBuilder tree(source, diagnostics);
  Parser(tokens, tree).parse();
  return tree.finish();
}

}  // namespace furl::compiler
