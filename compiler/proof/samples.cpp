#include "proof/samples.hpp"

#include <random>

#include "analysis/expression.hpp"
#include "proof/evaluate.hpp"

namespace furl::compiler {
namespace {

constexpr int largest_equal = 8;
constexpr int largest_unequal = 5;
constexpr int largest_turning_point = 2000;
constexpr int random_settings = 24;
constexpr int random_extents = 300;

class Sampler {
 public:
  Sampler(const PlainGraph& graph, const SizeSet& varied)
      : graph_(graph), sizes_(graph.sizes.size()) {
    for (const int size : varied) {
      const Size::Role role = graph.sizes[size].role;
      if (role == Size::Role::derived) continue;
      (role == Size::Role::extent ? extents_ : others_).push_back(size);
    }
  }

  std::vector<Sample> samples() {
    for (int n = 1; n <= largest_unequal; ++n) add_equal(n);
    for (int n = 1; n <= largest_unequal - 1; ++n) add_one_off(n);
    for (int n = largest_unequal + 1; n <= largest_equal; ++n) add_equal(n);
    for (int i = 0; i < random_extents; ++i) {
      randomise(extents_, i < random_extents / 2 ? largest_unequal : largest_equal);
      add_with_any_settings();
    }
    return std::move(samples_);
  }

  std::vector<Sample> samples_at(const std::set<int>& extents) {
    for (const int n : extents) {
      set(extents_, n);
      add_with_any_settings();
    }
    return std::move(samples_);
  }

 private:
  void set(const std::vector<int>& which, int value) {
    for (const int size : which) sizes_[size] = value;
  }

  // Not a distribution of the standard library, whose numbers differ between implementations.
  void randomise(const std::vector<int>& which, int largest) {
    for (const int size : which) {
      const std::vector<std::int64_t>& choices = graph_.sizes[size].choices;
      const auto drawn =
          static_cast<int>(random_() % (choices.empty() ? largest + 1 : choices.size()));
      sizes_[size] = choices.empty() ? drawn : choices[drawn];
    }
  }

  // Guessing would hardly ever meet an assumption such as `N == 1 << L`.
  [[nodiscard]] Sizes with_equations_solved() const {
    Sizes sizes = sizes_;
    for (const Expr& fact : graph_.facts) {
      if (!is_binary(fact, Operator::equal)) continue;
      const Evaluator formulas(graph_, sizes, 0);
      const int unknown = is_size(fact.operands[0]) ? 0 : 1;
      if (formulas.value(fact) != 0 || !is_size(fact.operands[unknown])) continue;
      const std::int64_t size = fact.operands[unknown].value;
      if (!graph_.sizes[size].formula) sizes[size] = formulas.value(fact.operands[1 - unknown]);
    }
    return sizes;
  }

  bool add(bool is_one_of_many) {
    const Evaluator formulas(graph_, with_equations_solved(), 0);
    if (!formulas.is_admitted()) return false;
    if (seen_.insert(formulas.sizes()).second)
      samples_.push_back({formulas.sizes(), is_one_of_many});
    return true;
  }

  void add_equal(int n) {
    set(extents_, n);
    for (int value = 0; value <= n + 1; ++value) {
      set(others_, value);
      add(true);
    }
    for (const int size : others_) {
      const std::optional<Expr>& initial = graph_.sizes[size].initial;
      sizes_[size] = initial ? Evaluator(graph_, sizes_, 0).value(*initial).value_or(1) : 1;
    }
    add(true);
    for (int i = 0; i < random_settings; ++i) {
      randomise(others_, n + 1);
      add(true);
    }
  }

  void add_with_any_settings() {
    for (int i = 0; i < random_settings; ++i) {
      randomise(others_, largest_unequal);
      if (add(false)) return;
    }
  }

  void add_one_off(int n) {
    for (const int extent : extents_) {
      for (int value = 0; value <= largest_unequal; ++value) {
        set(extents_, n);
        sizes_[extent] = value;
        if (value != n) add_with_any_settings();
      }
    }
  }

  const PlainGraph& graph_;
  std::vector<int> extents_;
  std::vector<int> others_;
  Sizes sizes_;
  std::mt19937 random_;  // NOLINT(cert-msc32-c, cert-msc51-cpp): verdicts must repeat
  std::set<Sizes> seen_;
  std::vector<Sample> samples_;
};

/// Extents just beyond the constants that may change what a graph does.
std::set<int> turning_points(const Program& program) {
  std::set<int> points;
  const auto add_constants = [&](const Expr& formula) {
    for_each_node(formula, [&](const Expr& part) {
      if (part.kind != Expr::Kind::integer || part.value >= largest_turning_point) return;
      for (std::int64_t n = part.value; n <= part.value + 2; ++n) {
        if (n > largest_equal) points.insert(static_cast<int>(n));
      }
    });
  };
  for (const Assumption& assumption : program.assumptions) add_constants(assumption.condition);
  for (const TaskClass& task_class : program.classes) {
    for (const Definition& definition : task_class.definitions) add_constants(definition.values);
  }
  for (const Branch& branch : branches_of(program)) {
    if (branch.dependency->guard) add_constants(*branch.dependency->guard);
    for (const Expr& argument : branch.endpoint->arguments) add_constants(argument);
  }
  return points;
}

}  // namespace

std::vector<Sample> small_samples(const PlainGraph& graph, const SizeSet& varied) {
  return Sampler(graph, graph.related(varied)).samples();
}

std::vector<Sample> large_samples(const PlainGraph& graph, const SizeSet& varied) {
  return Sampler(graph, graph.related(varied)).samples_at(turning_points(graph.program));
}

}  // namespace furl::compiler
