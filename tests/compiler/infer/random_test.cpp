// Seeded random classes and inputs: what is inferred is exact, and little is refused.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>

#include "inference.hpp"

namespace furl::compiler::test {
namespace {

using Names = std::vector<std::string>;

// Each draw is a statement of its own, so that a seed means the same under every compiler.
class RandomGraph {
 public:
  explicit RandomGraph(unsigned seed) : random_(seed) {}

  std::string text() {
    const Names senders = chance(2) ? Names{"i"} : Names{"i", "j"};
    const Names receivers = chance(2) ? Names{"a"} : Names{"a", "b"};
    const bool gathers = chance(3);
    const std::string p = task_class("p", senders);
    const std::string c = task_class("c", receivers);
    std::string inputs = input(receivers, senders.size(), gathers);
    if (chance(2)) inputs += input(receivers, senders.size(), gathers);
    return two_classes(p, c, inputs, gathers);
  }

 private:
  bool chance(unsigned one_in) { return random_() % one_in == 0; }
  std::string pick(const Names& choices) { return choices[random_() % choices.size()]; }

  std::string formula(const Names& names) {
    const std::string first = pick(names);
    const std::string second = chance(2) ? pick(names) : pick({"1", "2", "N", "M"});
    const std::string form =
        chance(4) ? pick({"2*{0}", "{0}/2", "{0} % 3", "({0}-{1})/2", "({0} >> 1)", "2*{0}-{1}",
                          "({0} < {1} ? {0} : {1})", "({0} > {1} ? {0} : {1})"})
                  : pick({"{0}", "{0}", "{0}+1", "{0}-1", "{0}+{1}", "{1}-{0}"});
    return fmt::format(fmt::runtime(form), first, second);
  }

  std::string range(const Names& names) {
    const std::string low = chance(2) ? formula(names) : pick({"0", "0", "1", "-2"});
    const std::string high = chance(3) ? formula(names) : pick({"N", "N-1", "M"});
    const std::string form =
        chance(4)
            ? pick({"{0} .. {1} .. 2", "{1} .. {0} .. -1", "{0} .. {1} .. 3", "{1} .. {0} .. -2"})
            : "{0} .. {1}";
    return fmt::format(fmt::runtime(form), low, high);
  }

  std::string guard(const Names& names) {
    std::string text = formula(names);
    text += pick({" == ", " != ", " < ", " >= "});
    text += pick({"0", "1", "N-1", "M", names.back()});
    if (!chance(4)) return text;
    text += pick({" && ", " || "});
    return text + guard(names);
  }

  std::string task_class(const char* name, const Names& parameters) {
    std::string text = fmt::format("{}({})", name, fmt::join(parameters, ", "));
    Names seen{"M"};
    for (const std::string& parameter : parameters) {
      text += fmt::format("\n  {} = {}", parameter, range(seen));
      seen = {parameter};
    }
    return text;
  }

  std::string source(const Names& names, std::size_t count, bool gathers) {
    Names arguments;
    while (arguments.size() < count) {
      arguments.push_back(gathers && chance(3) ? range(names) : formula(names));
    }
    return fmt::format("X p({})", fmt::join(arguments, ", "));
  }

  std::string input(Names names, std::size_t count, bool gathers) {
    std::string text = "\n  <- ";
    if (gathers && chance(3)) {
      text += "[u = " + range(names) + "] ";
      names.emplace_back("u");
    }
    const bool is_guarded = !chance(4);
    if (is_guarded) text += guard(names) + " ? ";
    text += is_guarded && !gathers && chance(4) ? "NULL" : source(names, count, gathers);
    if (is_guarded && chance(4)) text += " : " + source(names, count, gathers);
    return text;
  }

  std::mt19937 random_;
};

void check_seeds(unsigned first, unsigned count) {
  unsigned refused = 0;
  unsigned with_edges = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    INFO("seed " << seed);
    const std::string jdf = RandomGraph(seed).text();
    if (const Inferred inferred = infer_text(jdf); inferred.has_errors) {
      REQUIRE_THAT(inferred.diagnostics, Catch::Contains("too intricate"));
      ++refused;
    } else if (check_exact(jdf) > 0) {
      ++with_edges;
    }
  }
  fmt::print("of {} graphs, {} have edges and {} were refused\n", count, with_edges, refused);
  CHECK(refused <= count / 10);
  CHECK(with_edges >= count / 3);
}

}  // namespace

TEST_CASE("the outputs of random graphs equal brute force's") { check_seeds(0, 60); }

TEST_CASE("the outputs of many more random graphs equal brute force's", "[.][many]") {
  check_seeds(60, 1500);
}

}  // namespace furl::compiler::test
