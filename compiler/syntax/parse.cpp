#include "syntax/parse.hpp"

#include <fmt/core.h>

#include "syntax/token_list.hpp"
#include "syntax/token_stream.hpp"
#include "syntax/tree_builder.hpp"

namespace furl::compiler {

Program parse(const Source& source, Diagnostics& diagnostics) try {
  TokenStream tokens(scan(source, diagnostics), diagnostics);
  TreeBuilder tree(source, diagnostics);
  Parser(tokens, tree).parse();
  return tree.finish();
} catch (const TooManyTokens& excess) {
  diagnostics.error(
      excess.location,
      fmt::format("a file has at most {} words and signs outside its code", max_tokens));
  return {};
}

}  // namespace furl::compiler
