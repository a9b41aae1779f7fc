// Derives the graphs of random nests, and interprets them: many seeds, with no C++ to compile.
// FURL_LOOP_SEEDS="FIRST COUNT" chooses the seeds of "[many]".
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <cstdlib>
#include <sstream>

#include "analysis/check.hpp"
#include "analysis/isl/isl_context.hpp"
#include "analysis/tree.hpp"
#include "compiler/loops/random_nest.hpp"
#include "infer/infer_outputs.hpp"
#include "loops/derive.hpp"
#include "proof/given_sizes.hpp"
#include "proof/unrolled.hpp"
#include "syntax/parse.hpp"

namespace furl::compiler::test {
namespace {

using Bits = std::uint64_t;
using Element = std::pair<int, Key>;

Bits mixed(Bits bits, Bits with) { return (bits ^ (bits >> 29)) * 0x9E3779B97F4A7C15 + with + 1; }

Bits mixed(Bits bits, const Key& key) {
  for (const std::int64_t index : key) bits = mixed(bits, index);
  return bits;
}

/// Holds only what has been written.
struct Memory {
  std::map<Element, Bits> written;

  [[nodiscard]] Bits read(const Element& element) const {
    return written.contains(element) ? written.at(element) : mixed(element.first, element.second);
  }
};

void run_kernel(const Nest::Call& call, const Key& loops, const std::vector<Bits*>& tiles) {
  Bits bits = mixed(call.place, loops);
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    bits = mixed(bits, *tiles[i]);
    if (call.arguments[i].is_written) *tiles[i] = bits;
  }
}

Memory sequential_result(const Nest& nest, const Values& sizes) {
  Memory memory;
  run_in_order(nest, sizes, [&](const Nest::Call& call, const Values& values) {
    Key loops;
    for (const Nest::Level& level : call.levels) {
      if (level.is_loop()) loops.push_back(values.at(level.variable));
    }
    std::map<Element, Bits> used;
    std::vector<Bits*> tiles;
    for (const Nest::Argument& tile : call.arguments) {
      Element element{tile.collection, {}};
      for (const Expr& index : tile.indices) element.second.push_back(evaluate(index, values));
      if (tile.is_written) memory.written[element] = memory.read(element);
      tiles.push_back(&used.emplace(element, memory.read(element)).first->second);
    }
    run_kernel(call, loops, tiles);
    for (const auto& [element, bits] : used) {
      if (memory.written.contains(element)) memory.written[element] = bits;
    }
  });
  return memory;
}

/// Gives each task the values that its producers made, as the runtime does.
class Interpreter {
 public:
  Interpreter(const Nest& nest, const PlainGraph& graph, const Sizes& sizes)
      : nest_(nest), unrolled_(Evaluator(graph, sizes, 100'000'000)) {}

  Memory result() {
    const Program& program = unrolled_.program();
    const std::vector<Channel> channels = channels_of(program);
    std::vector<const Channel*> all;
    for (const Channel& channel : channels) all.push_back(&channel);
    for (int i = 0; i < std::ssize(program.classes); ++i) unrolled_.places(i);
    const std::vector<Edge> edges = unrolled_.edges(all);
    const TaskOrder order(unrolled_.tasks().size(), edges);
    REQUIRE(order.cycle().empty());
    for (const int place : order.sorted()) {
      for (const Edge& edge : order.edges_into(place)) {
        flows_[{place, edge.channel->to.flow}] = flows_.at({edge.from, edge.channel->from.flow});
      }
      use_elements(place, true);
      run_body(place);
      use_elements(place, false);
    }
    return memory_;
  }

 private:
  void use_elements(int place, bool inputs) {
    const Task& task = unrolled_.tasks()[place];
    for (const Branch& branch : branches_) {
      if (branch.owner.task_class != task.task_class || branch.dependency->is_input != inputs ||
          branch.endpoint->kind != Endpoint::Kind::collection) {
        continue;
      }
      for (const Key& key : unrolled_.formulas().targets(task, branch)) {
        const Element element{branch.endpoint->target, key};
        if (inputs && !taken_.insert(element).second) FAIL("an element is taken twice");
        if (inputs) flows_[{place, branch.owner.flow}] = memory_.read(element);
        if (!inputs) memory_.written[element] = flows_.at({place, branch.owner.flow});
      }
    }
  }

  void run_body(int place) {
    const Task& task = unrolled_.tasks()[place];
    const TaskClass& task_class = unrolled_.program().classes[task.task_class];
    const auto call = std::ranges::find(nest_.calls, task_class.name.text, &Nest::Call::name);
    if (call == nest_.calls.end()) return;
    const std::string& code = task_class.bodies[0].code.text;
    std::vector<Bits*> tiles;
    for (std::size_t at = code.find('x', code.find('(')); at != code.npos;
         at = code.find('x', at + 1)) {
      tiles.push_back(&flows_.at({place, index_of(task_class.flows, code.substr(at, 2))}));
    }
    const auto loops = std::ranges::count_if(call->levels, &Nest::Level::is_loop);
    run_kernel(*call, {task.key.begin(), task.key.begin() + loops}, tiles);
  }

  const Nest& nest_;
  Unrolled unrolled_;
  std::vector<Branch> branches_ = branches_of(unrolled_.program());
  std::map<std::pair<int, int>, Bits> flows_;  // By task and flow.
  std::set<Element> taken_;
  Memory memory_;
};

Sizes sizes_for(const PlainGraph& graph, const Values& values) {
  GivenSizes given;
  for (const Size& size : graph.sizes) {
    if (!size.formula) given[size.name] = values.contains(size.name) ? values.at(size.name) : 96;
  }
  std::erase_if(given, [](const auto& size) {
    return size.first.find('.') != std::string::npos && !size.first.ends_with('t');
  });
  return read_sizes(graph, given);
}

void check_graph(const Nest& nest, const std::string& jdf) {
  INFO(jdf);
  const Source source{"derived.jdf", jdf};
  Diagnostics diagnostics(source);
  const IslDeadline deadline(1.5);
  Program program = parse(source, diagnostics);
  check(program, source, diagnostics);
  infer_outputs(program, diagnostics);
  REQUIRE(diagnostics.text().empty());
  const PlainGraph graph = make_plain(program);
  const std::vector<Result> standings = prove(graph, diagnostics);
  for (const auto& [n, m] : {std::pair(6, 5), {7, 7}, {3, 6}, {5, 2}, {2, 1}, {1, 0}, {0, 4}}) {
    CAPTURE(n, m);
    const Values values{{"N", n}, {"M", m}};
    const Sizes sizes = sizes_for(graph, values);
    std::vector<Result> results = standings;
    check_at(graph, sizes, results, diagnostics);
    const std::string complaints = diagnostics.text();
    REQUIRE(complaints == "");  // NOLINT(readability-container-size-empty): this prints them
    const bool agrees =
        Interpreter(nest, graph, sizes).result().written == sequential_result(nest, values).written;
    REQUIRE(agrees);
  }
}

void check_seeds(unsigned first, unsigned count) {
  unsigned refused = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    const RandomNest random = random_nest("nest", seed);
    INFO("seed " << seed << ":\n" << random.cpp);
    const Source source{"nest.cpp", ""};
    Diagnostics diagnostics(source);
    const std::optional<std::string> jdf = derive_jdf(
        random.nest, diagnostics, seed % 3 == 0 ? Outputs::written : Outputs::inferred_if_possible);
    if (jdf) {
      check_graph(random.nest, *jdf);
    } else {
      REQUIRE_THAT(diagnostics.text(), Catch::Contains("too intricate"));
      WARN("seed " << seed << " is too intricate");
      ++refused;
    }
  }
  CHECK(refused * 20 <= count);
}

TEST_CASE("the graph of a random nest computes what its loops do") { check_seeds(1, 12); }

TEST_CASE("so do those of many more", "[.][many]") {
  unsigned first = 100;
  unsigned count = 300;
  if (const char* const given = std::getenv("FURL_LOOP_SEEDS")) {
    std::istringstream(given) >> first >> count;
  }
  check_seeds(first, count);
}

}  // namespace
}  // namespace furl::compiler::test
