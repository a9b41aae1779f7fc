// furlc's verdict on slips in the tutorial and the library, against brute force.
#include <algorithm>
#include <bit>
#include <filesystem>

#include <catch2/catch.hpp>

#include "analysis/jdf_text.hpp"
#include "brute_force.hpp"
#include "infer/expand.hpp"
#include "infer/infer_outputs.hpp"
#include "mutate.hpp"
#include "verdict.hpp"

namespace furl::compiler::test {
namespace {

namespace fs = std::filesystem;

const char* const library = "dplasma-like/algorithms";

std::set<fs::path> graphs_under(const char* folder) {
  std::set<fs::path> paths;
  for (const auto& entry : fs::recursive_directory_iterator(fs::path(FURL_SOURCE_TREE) / folder)) {
    if (entry.path().extension() == ".jdf") paths.insert(entry.path());
  }
  return paths;
}

std::vector<Source> with_expansions(const std::set<fs::path>& paths) {
  std::vector<Source> all;
  for (const fs::path& path : paths) {
    const Source source = all.emplace_back(read_source(path));
    Program program = checked(source);
    Diagnostics diagnostics(source);
    infer_outputs(program, diagnostics);
    const std::string expanded = expanded_text(program, source);
    if (expanded != source.text)
      all.push_back(make_source(path.stem().string() + "_expanded.jdf", expanded));
  }
  return all;
}

/// The sizes that real collections and callers would give a graph.
class SizeSpace {
 public:
  explicit SizeSpace(const Program& program) : program_(with_hidden_spelt_out(program)) {
    for (const std::string& name : size_names(program_)) {
      const bool is_tiling = name.ends_with(".m") || name.ends_with(".n") || name.ends_with("b");
      if (name.starts_with("is_")) {
        flags_.push_back(name);
      } else if (is_tiling || name == "levels") {
        dependents_.push_back(name);
      } else {
        extents_.push_back(name);
      }
    }
  }

  /// Each further size multiplies the graphs to try by six, and each flag by two.
  [[nodiscard]] bool is_in_reach() const {
    return can_enumerate(program_) && 5 * extents_.size() + 2 * flags_.size() <= 25;
  }

  [[nodiscard]] bool is_wrong_when_equal(long largest) const {
    for (long n = 1; n <= largest; ++n) {
      if (is_wrong_for_some({}, 0, n, n)) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_wrong_between(long least, long largest) const {
    return is_wrong_for_some({}, 0, least, largest);
  }

 private:
  [[nodiscard]] bool is_wrong_for_some(Values sizes, std::size_t next, long least,
                                       long largest) const {
    if (next == extents_.size() + flags_.size()) return is_wrong_at(sizes);
    const bool is_flag = next >= extents_.size();
    const std::string& name = is_flag ? flags_[next - extents_.size()] : extents_[next];
    // Unlike a collection's members, a plain global may be negative.
    const long lowest = name.find('.') == std::string::npos ? least : std::max(least, 0L);
    for (long value = is_flag ? 0 : lowest; value <= (is_flag ? 1 : largest); ++value) {
      sizes[name] = value;
      if (is_wrong_for_some(sizes, next + 1, least, largest)) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_wrong_at(Values sizes) const {
    for (const std::string& name : dependents_) {
      if (name == "levels") {
        sizes[name] = static_cast<long>(
            std::bit_width(static_cast<std::size_t>(std::max(sizes.at("V.nt") - 1, 0L))));
      } else {
        // In tiles of one entry. A length that no range depends on follows the other.
        const std::string other =
            name.substr(0, name.size() - 1) + (name.ends_with("m") ? "nt" : "mt");
        const std::string count = sizes.contains(name + "t") ? name + "t" : other;
        sizes[name] = name.ends_with("b") || !sizes.contains(count) ? 1 : sizes.at(count);
      }
    }
    return meets_assumptions(program_, sizes) && is_wrong(program_, sizes);
  }

  Program program_;
  std::vector<std::string> extents_;
  std::vector<std::string> flags_;
  std::vector<std::string> dependents_;
};

std::string brute_force_verdict(const Program& program) {
  const SizeSpace space(program);
  if (space.is_wrong_when_equal(8)) return "error";
  return space.is_wrong_between(-1, 4) ? "warning" : "silent";
}

// Where a graph's assumptions rule out equal sizes, brute force cannot tell which faults are
// errors.
enum class Severities { compared, ignored };

void try_mutants(const std::set<fs::path>& paths, int each, unsigned seed,
                 Severities severities = Severities::compared) {
  std::mt19937 random(seed);
  std::map<std::string, int> verdicts;
  for (const Source& source : with_expansions(paths)) {
    for (int i = 0; i <= each; ++i) {
      Program program = checked(source);
      const Expr change = i == 0 ? Expr() : mutate(program, random);
      INFO("seed " << seed << ": " << source.path << ":" << change.location.line << ":"
                   << change.location.column << " becomes " << formula_text(change));
      std::string expected;
      try {
        expected = brute_force_verdict(program);
      } catch (const std::domain_error&) {
        continue;  // Such a slip is no fault of the graph's shape.
      }
      const Judged result = judged(program, source);
      INFO(result.text << result.listing);
      const std::string verdict = result.errors > 0     ? "error"
                                  : result.warnings > 0 ? "warning"
                                                        : "silent";
      CHECK((verdict == "silent") == (expected == "silent"));
      if (severities == Severities::compared) CHECK(verdict == expected);
      if (i == 0) CHECK(expected == "silent");
      ++verdicts[expected];
    }
  }
  WARN(verdicts["error"] << " errors, " << verdicts["warning"] << " warnings, "
                         << verdicts["silent"] << " silent");
  CHECK(verdicts["error"] > verdicts["warning"]);
}

// Not those whose formulas call C++, which the brute force cannot run.
std::set<fs::path> examples() {
  std::set<fs::path> paths = graphs_under("jdf-examples");
  std::erase_if(paths, [](const fs::path& path) {
    return path.stem() == "13_fmm" || path.stem() == "14_multifrontal";
  });
  return paths;
}

}  // namespace

TEST_CASE("the verdict on a slip is that of brute force") {
  std::set<fs::path> paths = examples();
  paths.insert(fs::path(FURL_SOURCE_TREE) / library / "cholesky/potrf.jdf");
  try_mutants(paths, 5, 1);
}

TEST_CASE("the verdict on many slips is that of brute force", "[.][many]") {
  try_mutants(examples(), 60, 2);
}

TEST_CASE("the verdict on slips in the library is that of brute force", "[.][many]") {
  std::set<fs::path> paths = graphs_under(library);
  std::erase_if(paths, [](const fs::path& path) {
    const bool is_in_reach = SizeSpace(checked(read_source(path))).is_in_reach();
    if (!is_in_reach) WARN(path.filename() << " is beyond the brute force");
    return !is_in_reach;
  });
  try_mutants(paths, 60, 2, Severities::ignored);
}

}  // namespace furl::compiler::test
