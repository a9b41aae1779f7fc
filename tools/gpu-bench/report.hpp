// The results, as a table that grows row by row and as JSON.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "furl-bench/probes.hpp"
#include "machine.hpp"
#include "plan.hpp"

namespace furl::gpu_bench {

struct Outcome {
  Row row;
  bench::Figures figures{};
  std::string fault{};  ///< Empty if the row ran and its results were right.
};

/// No speed is shown for a row with a fault, or for any row on the test double.
class Report {
 public:
  /// Prints the table's head to `out`, which it borrows.
  Report(std::FILE* out, Machine machine, const Sizes& sizes, int runs);

  /// Prints the row.
  void add(Outcome outcome);
  void print_goals() const;
  [[nodiscard]] std::string json() const;
  [[nodiscard]] int faults() const;

 private:
  struct Verdict {
    std::string text;
    double goal;
    std::optional<double> ratio;
  };

  void add_rates(Outcome& outcome) const;
  template <typename Filter>
  [[nodiscard]] std::optional<double> best_rate(const Routine* routine, Filter filter) const;
  [[nodiscard]] std::optional<double> best_rate(const Routine* routine, Method method) const;
  [[nodiscard]] std::vector<Verdict> verdicts() const;

  std::FILE* out_;
  Machine machine_;
  std::vector<Outcome> outcomes_;
};

}  // namespace furl::gpu_bench
