#include "inference.hpp"

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <map>

#include "analysis/check.hpp"
#include "analysis/jdf_text.hpp"
#include "infer/expand.hpp"
#include "infer/infer_outputs.hpp"
#include "proof/evaluate.hpp"
#include "syntax/parse.hpp"

namespace furl::compiler::test {
namespace {

using EdgeCounts = std::map<std::pair<Key, Key>, int>;

/// The edges between tasks that exist, as the inputs or the outputs of a channel name them.
EdgeCounts edges_of(Evaluator& formulas, const Channel& channel, bool by_inputs) {
  const int near = (by_inputs ? channel.to : channel.from).task_class;
  const int far = (by_inputs ? channel.from : channel.to).task_class;
  EdgeCounts edges;
  for (const Task& task : formulas.tasks(near)) {
    for (const Branch& branch : by_inputs ? channel.inputs : channel.outputs) {
      for (const Key& key : formulas.targets(task, branch)) {
        if (formulas.tasks_at(far, key).empty()) continue;
        ++edges[by_inputs ? std::pair(key, task.key) : std::pair(task.key, key)];
      }
    }
  }
  return edges;
}

long compare_ends(const Program& program) {
  const PlainGraph graph = make_plain(program);
  const std::vector<Channel> channels = channels_of(graph.program);
  long seen = 0;
  for (const std::int64_t n : {-2, 0, 1, 2, 3, 4, 7}) {
    for (const std::int64_t m : {-1, 0, 1, 2, 5}) {
      Sizes sizes(graph.sizes.size());
      if (const int place = graph.find_size("N"); place >= 0) sizes[place] = n;
      if (const int place = graph.find_size("M"); place >= 0) sizes[place] = m;
      Evaluator formulas(graph, sizes, 10'000'000);
      if (!formulas.is_admitted()) continue;
      for (const Channel& channel : channels) {
        const EdgeCounts awaited = edges_of(formulas, channel, true);
        if (edges_of(formulas, channel, false) != awaited) FAIL("N = " << n << ", M = " << m);
        seen += std::ssize(awaited);
      }
    }
  }
  return seen;
}

}  // namespace

Inferred infer_text(const std::string& jdf) {
  const Source source = make_source("test.jdf", jdf);
  Diagnostics diagnostics(source);
  Inferred result;
  result.program = parse(source, diagnostics);
  check(result.program, source, diagnostics);
  infer_outputs(result.program, diagnostics);
  result.has_errors = diagnostics.has_errors();
  result.diagnostics = diagnostics.text();
  if (result.has_errors) return result;
  result.expanded = expanded_text(result.program, source);
  for (const Branch& branch : branches_of(result.program)) {
    if (!branch.dependency->is_inferred || branch.is_otherwise()) continue;
    result.outputs.push_back(output_text(*branch.dependency));
  }
  return result;
}

std::string two_classes(const std::string& p, const std::string& c, const std::string& inputs,
                        bool gathers) {
  return fmt::format(
      "%option infer_outputs\nV [type = \"furl::Vector<int>&\"]\nN\nM\n"
      "{}\n  : V(0)\n  {} X\nBODY\nEND\n{}\n  : V(0)\n  {} Y {}\nBODY\nEND\n",
      p, gathers ? "CTL" : "WRITE", c, gathers ? "CTL" : "READ", inputs);
}

long check_exact(const std::string& jdf) {
  const Inferred inferred = infer_text(jdf);
  INFO(jdf << inferred.diagnostics << "expands to\n" << inferred.expanded);
  REQUIRE_FALSE(inferred.has_errors);
  const long edges = compare_ends(inferred.program);

  const Inferred again = infer_text(inferred.expanded);
  INFO(again.diagnostics);
  REQUIRE_FALSE(again.has_errors);
  CHECK(again.outputs.empty());
  CHECK(again.expanded == inferred.expanded);
  CHECK(compare_ends(again.program) == edges);
  return edges;
}

}  // namespace furl::compiler::test
