#include "proof/samples.hpp"

#include <random>

#include "proof/evaluate.hpp"

namespace furl::compiler {
namespace {

constexpr int largest_equal = 8;
constexpr int largest_unequal = 5;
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

 private:
  void set(const std::vector<int>& which, int value) {
    for (const int size : which) sizes_[size] = value;
  }

  // Not a distribution of the standard library, whose numbers differ between implementations.
  void randomise(const std::vector<int>& which, int largest) {
    for (const int size : which) {
      const bool is_flag = graph_.sizes[size].role == Size::Role::flag;
      sizes_[size] = random_() % (is_flag ? 2 : largest + 1);
    }
  }

  bool add(bool is_one_of_many) {
    const Evaluator formulas(graph_, sizes_, 0);
    if (!formulas.is_admitted()) return false;
    if (seen_.insert(sizes_).second) samples_.push_back({formulas.sizes(), is_one_of_many});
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

}  // namespace

std::vector<Sample> samples_of(const PlainGraph& graph, SizeSet varied) {
  (void)graph.facts_about(varied);
  return Sampler(graph, varied).samples();
}

}  // namespace furl::compiler
