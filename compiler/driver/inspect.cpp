#include "driver/inspect.hpp"

#include <fmt/core.h>

#include "infer/expand.hpp"
#include "proof/given_sizes.hpp"

namespace furl::compiler {

namespace fs = std::filesystem;

bool check_file(const fs::path& jdf, const AnalysisRequest& request) {
  return analyse(read_source(jdf), request).has_value();
}

bool expand_file(const fs::path& jdf, const AnalysisRequest& request) {
  const Source source = read_source(jdf);
  const std::optional<Program> program = analyse(source, request);
  if (program) fmt::print("{}", expanded_text(*program, source));
  return program.has_value();
}

bool draw_file(const fs::path& jdf, const AnalysisRequest& request, bool as_json) {
  const std::optional<Program> program = analyse(read_source(jdf), request);
  if (!program) return false;
  const PlainGraph graph = make_plain(*program);
  fmt::print("{}", draw(graph, read_sizes(graph, request.sizes), as_json));
  return true;
}

}  // namespace furl::compiler
