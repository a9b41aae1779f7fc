#include "proof/given_sizes.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "analysis/jdf_text.hpp"
#include "analysis/tree.hpp"
#include "proof/enumerate.hpp"
#include "proof/judge.hpp"

namespace furl::compiler {
namespace {

constexpr std::int64_t most_steps = 20'000'000;  // About a million tasks, in under a gigabyte.
constexpr const char* too_large = "the graph is too large to unroll at these sizes";

constexpr const char* undefined = "this formula divides by zero or overflows";

void give(const PlainGraph& graph, const std::string& name, std::int64_t value, Sizes& sizes) {
  if (const int size = graph.find_size(name); size >= 0) {
    sizes[size] = value;
    return;
  }
  // It is harmless to give a global or a usual member that no formula happens to read.
  const std::size_t dot = name.find_last_of(".>");
  const int global = index_of(graph.program.globals, name.substr(0, name.find_first_of(".-")));
  if (global >= 0 && (dot == std::string::npos
                          ? graph.program.globals[global].dimensions == 0
                          : contains({"m", "n", "mb", "nb", "mt", "nt"}, name.substr(dot + 1))))
    return;
  std::vector<std::string> known;
  for (const Size& size : graph.sizes) known.push_back(size.name);
  throw std::runtime_error(
      fmt::format("-D {}: the graph has no such size; it has {}", name,
                  known.empty() ? "none" : fmt::to_string(fmt::join(known, ", "))));
}

/// Gives the sizes that are left out their defaults, which may depend on each other.
void add_defaults(const PlainGraph& graph, Sizes& sizes) {
  for (const Global& global : graph.program.globals) {
    const int size = graph.find_size(global.name.text);
    if (size < 0 || sizes[size] || !graph.sizes[size].initial) continue;
    sizes[size] = Evaluator(graph, sizes, 0).value(*graph.sizes[size].initial);
  }
}

/// Proofs take the defaults of hidden globals to stand.
bool has_derived_values(const PlainGraph& graph, const Sizes& sizes) {
  const Evaluator formulas(graph, sizes, 0);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const std::optional<Expr>& formula = graph.sizes[i].formula;
    if (formula && formulas.value(*formula) != sizes[i]) return false;
  }
  return true;
}

/// What a claim needs besides the given sizes, or nothing.
std::string obstacle(const PlainGraph& graph, const Claim& claim, const Sizes& sizes) {
  std::vector<std::string> missing;
  for (const int size : claim.reads.sizes) {
    if (!sizes[size] && !graph.sizes[size].formula) missing.push_back(graph.sizes[size].name);
  }
  if (!missing.empty()) return fmt::format("-D must also give {}", fmt::join(missing, ", "));
  if (!claim.reads.opaque) return {};
  return fmt::format("furlc cannot evaluate the C++ on line {}", claim.reads.opaque->line);
}

Result enumerated(const PlainGraph& graph, Unrolled& unrolled, const Claim& claim,
                  Diagnostics& diagnostics) {
  const Sizes& sizes = unrolled.formulas().sizes();
  const std::string lacking = obstacle(graph, claim, sizes);
  std::optional<Fault> fault;
  try {
    fault = enumerate(unrolled, claim).fault;
  } catch (const Unevaluable& formula) {
    if (!lacking.empty()) return {claim.text, Standing::open, lacking};
    fault = {formula.location, undefined};
  } catch (const TooLarge&) {
    return {claim.text, Standing::open, too_large};
  }
  if (fault) report(claim, with_sizes(graph, claim, {sizes, *fault}), diagnostics);
  if (!fault && claim.is_about_order() && claim.reads.opaque)
    return {claim.text, Standing::open, lacking};
  return {claim.text, fault ? Standing::fails : Standing::sampled, "at the given sizes"};
}

std::string dot_text(const Unrolled& unrolled, const std::vector<Edge>& edges) {
  const Program& program = unrolled.program();
  std::string text = "digraph {\n  node [shape=box, style=filled, colorscheme=set312];\n";
  constexpr int colours = 12;
  for (int place = 0; const Task& task : unrolled.tasks()) {
    text += fmt::format("  t{} [label=\"{}\", fillcolor={}];\n", place++, task_text(program, task),
                        task.task_class % colours + 1);
  }
  for (const Edge& edge : edges) {
    const Flow& flow = flow_at(program, edge.channel->to);
    text += fmt::format("  t{} -> t{} [label=\"{}\"{}];\n", edge.from, edge.to, flow.name.text,
                        flow.access == Access::control ? ", style=dashed" : "");
  }
  return text + "}\n";
}

std::string drawing(Unrolled& unrolled, const Claim& whole, bool as_json) {
  const auto classes = static_cast<int>(unrolled.program().classes.size());
  for (int task_class = 0; task_class < classes; ++task_class) unrolled.places(task_class);
  const std::vector<Edge> edges = unrolled.edges(whole.channels);
  if (!as_json) return dot_text(unrolled, edges);
  return fmt::format("{{\"tasks\": {}, \"edges\": {}, \"critical_path\": {}}}\n",
                     unrolled.tasks().size(), edges.size(),
                     TaskOrder(unrolled.tasks().size(), edges).critical_path());
}

}  // namespace

Sizes read_sizes(const PlainGraph& graph, const GivenSizes& given) {
  Sizes sizes(graph.sizes.size());
  for (const auto& [name, value] : given) give(graph, name, value, sizes);
  add_defaults(graph, sizes);
  const Evaluator formulas(graph, sizes, 0);
  for (const Expr& fact : graph.facts) {
    if (formulas.value(fact) != 0) continue;
    throw std::runtime_error(fmt::format("these sizes break the rule {}", formula_text(fact)));
  }
  return formulas.sizes();
}

void check_at(const PlainGraph& graph, const Sizes& sizes, std::vector<Result>& results,
              Diagnostics& diagnostics) {
  const std::vector<Channel> channels = channels_of(graph.program);
  Unrolled unrolled({graph, sizes, most_steps});
  const bool keeps_defaults = has_derived_values(graph, sizes);
  for (std::size_t i = 0; const Claim& claim : claims_of(graph, channels)) {
    Result& result = results[i++];
    if (claim.is_about_order() && diagnostics.has_errors()) break;
    if (result.is_final && (keeps_defaults || result.standing == Standing::fails)) continue;
    result = enumerated(graph, unrolled, claim, diagnostics);
  }
}

std::string draw(const PlainGraph& graph, const Sizes& sizes, bool as_json) {
  const std::vector<Channel> channels = channels_of(graph.program);
  const Claim whole = whole_graph(graph, channels);
  Unrolled unrolled({graph, sizes, most_steps});
  try {
    return drawing(unrolled, whole, as_json);
  } catch (const Unevaluable& formula) {
    const std::string lacking = obstacle(graph, whole, sizes);
    throw std::runtime_error(
        lacking.empty() ? fmt::format("line {}: {}", formula.location.line, undefined) : lacking);
  } catch (const TooLarge&) {
    throw std::runtime_error(too_large);
  }
}

}  // namespace furl::compiler
