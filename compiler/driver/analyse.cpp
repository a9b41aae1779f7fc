#include "driver/analyse.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "analysis/check.hpp"
#include "clang/read_cpp.hpp"
#include "infer/infer_outputs.hpp"
#include "syntax/diagnostics.hpp"
#include "syntax/parse.hpp"

namespace furl::compiler {

std::optional<Program> analyse(const Source& source, const AnalysisRequest& request) {
  Diagnostics diagnostics(source);
  Program program = parse(source, diagnostics);
  check(program, source, diagnostics);
  const std::vector<std::string> remarks =
      read_cpp(program, source, request.cpp_flags, diagnostics);
  infer_outputs(program, diagnostics);
  if (request.to_generate) check_supported(program, diagnostics);
  fmt::print(stderr, "{}", diagnostics.text());
  if (diagnostics.has_errors()) return std::nullopt;
  return program;
}

}  // namespace furl::compiler
