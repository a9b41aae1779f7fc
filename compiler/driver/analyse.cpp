#include "driver/analyse.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "analysis/check.hpp"
#include "analysis/isl/isl_context.hpp"
#include "clang/read_cpp.hpp"
#include "infer/infer_outputs.hpp"
#include "proof/given_sizes.hpp"
#include "proof/prove.hpp"
#include "proof/schedule.hpp"
#include "syntax/diagnostics.hpp"
#include "syntax/parse.hpp"

namespace furl::compiler {
namespace {

void note_open_claims(const std::vector<Result>& results, Diagnostics& diagnostics) {
  const auto first = std::ranges::find(results, Standing::open, &Result::standing);
  if (first == results.end() || diagnostics.has_errors()) return;
  diagnostics.note({}, fmt::format("{} of {} claims about this graph are unproved: {}. 'furlc "
                                   "check -v' lists them, and FURL_CHECK=1 checks them in a run",
                                   std::ranges::count(results, Standing::open, &Result::standing),
                                   results.size(), first->detail));
}

/// Returns what `check -v` lists.
std::string run_proofs(const Program& program, const AnalysisRequest& request,
                       Diagnostics& diagnostics) {
  const PlainGraph graph = make_plain(program);
  const Sizes sizes = request.sizes.empty() ? Sizes() : read_sizes(graph, request.sizes);
  std::vector<Result> results = prove(graph, diagnostics);
  if (!request.sizes.empty() && !diagnostics.has_errors())
    check_at(graph, sizes, results, diagnostics);
  if (!request.to_generate) note_open_claims(results, diagnostics);
  std::string text = listing(results);
  for (const Size& size : graph.sizes) {
    if (size.formula) text += fmt::format("note     {} is taken to keep its default\n", size.name);
  }
  return text;
}

}  // namespace

std::optional<Program> analyse(const Source& source, const AnalysisRequest& request) {
  // With Clang and the sampling, that keeps any file under five seconds.
  const IslDeadline deadline(3.5);
  Diagnostics diagnostics(source);
  Program program = parse(source, diagnostics);
  check(program, source, diagnostics);
  const std::vector<std::string> remarks =
      read_cpp(program, source, request.cpp_flags, diagnostics);
  infer_outputs(program, diagnostics);
  const std::string proofs =
      diagnostics.has_errors() ? "" : run_proofs(program, request, diagnostics);
  if (request.to_generate) check_supported(program, diagnostics);
  fmt::print(stderr, "{}", diagnostics.text());
  if (request.lists_proofs && !proofs.empty()) {
    fmt::print("{}:\n{}", source.path, proofs);
    for (const std::string& remark : remarks) fmt::print("note     {}\n", remark);
  }
  const bool has_warnings =
      std::ranges::count(diagnostics.entries(), Severity::warning, &Diagnostic::severity) > 0;
  if (diagnostics.has_errors() || (has_warnings && request.refuses_warnings)) return std::nullopt;
  if (request.to_generate) derive_times(make_plain(program), program);
  return program;
}

}  // namespace furl::compiler
