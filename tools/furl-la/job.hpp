// What every routine's driver needs: its operands, the clock and the report.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "checks.hpp"
#include "flops.hpp"
#include "operand.hpp"
#include "progress_line.hpp"
#include "report.hpp"

namespace furl::la::tool {

/// What a driver leaves.
struct Result {
  std::optional<View> matrix;  ///< What --output writes. A norm has none.
  Check check;                 ///< Empty without -x.
};

/// All that makes a matrix, takes one or reports is collective.
class Job {
 public:
  /// Opens the files, so that a wrong path is found before any work is done.
  Job(Context& ranks, const Options& asked);

  /// Runs, checks and reports the routine as often as asked, and writes its result.
  void run();

  Context& context;
  const Options& options;
  Outcome outcome;  ///< Of the current run.

  /// s, d, c or z.
  [[nodiscard]] char precision() const;
  [[nodiscard]] Uplo uplo() const { return options.uplo.value_or(Uplo::lower); }
  [[nodiscard]] Op op() const { return options.op.value_or(Op::none); }

  /// These throw UsageError for a flag's value that the routine cannot honour.
  void refuse_if(bool condition, std::string_view complaint) const;
  [[nodiscard]] Op op_other_than(Op refused) const;
  /// Rounded to the precision.
  [[nodiscard]] Coefficient alpha(double usual = 1, bool real = false) const {
    return coefficient("--alpha", options.alpha.value_or(usual), real);
  }
  [[nodiscard]] Coefficient beta(double usual = 0, bool real = false) const {
    return coefficient("--beta", options.beta.value_or(usual), real);
  }

  /// Comes before the operands. --input may give A and --rhs B; C is always generated.
  const Sizes& declare(const Shape& a, const Shape& b = {}, const Shape& c = {});
  View a(Kind kind = Kind::general) { return make(a_, shapes_[0], kind); }
  View b(Kind kind = Kind::general) { return make(b_, shapes_[1], kind); }
  View c(Kind kind = Kind::general) { return make(c_, shapes_[2], kind); }
  [[nodiscard]] Restore restorer(const View& a) const {
    return [this, a] { a_.restore(a); };
  }

  /// Calls `make` only with -x.
  [[nodiscard]] Check expect(const std::function<Check()>& make) const;

  /// Times `call` on the typed matrices, from a barrier on. Returns its status, if it has one.
  template <typename F, typename... Matrices>
  FactorStatus time(flops::Count count, F call, const Matrices&... matrices) {
    FactorStatus status;
    const auto keep_status = [&](auto&... operands) {
      if constexpr (std::is_void_v<decltype(call(operands...))>) {
        call(operands...);
      } else {
        status = call(operands...);
      }
    };
    outcome.timing = measure([&] { typed(keep_status, matrices...); });
    outcome.flops = count.total(is_complex(precision()));
    return status;
  }

  /// Runs what must come before the timed call.
  template <typename F>
  auto prepare(F call, const Matrix& a) const {
    const ProgressLine progress(context, "factoring");
    return typed(call, a);
  }

  /// Reports a bad status and throws Error. In `reason`, {0} stands for info.
  void stop_unless(FactorStatus status, std::string_view reason);

  /// Notes the determinant of a square matrix, which is that power of its factors' diagonal.
  void describe_determinant(const Matrix& factors, double power = 1);

 private:
  [[nodiscard]] Coefficient coefficient(std::string_view flag, Number value, bool real) const;
  View make(Operand& operand, const Shape& shape, Kind kind) {
    return operand.make(precision(), sizes_->spec(shape), kind);
  }
  Timing measure(const std::function<void()>& work);
  void report();
  [[noreturn]] void fail(const std::string& reason) const;

  Index gpus_;  ///< Summed over the ranks.
  Operand a_;
  Operand b_;
  Operand c_;
  std::optional<MatrixMarketWriter> output_;
  std::array<Shape, 3> shapes_;
  std::optional<Sizes> sizes_;
};

/// By the library. Collective.
double frobenius_norm(const Matrix& x);

/// Reasons for stop_unless().
constexpr std::string_view not_definite =
    "the leading minor of order {0} is not positive definite, or holds NaN";
constexpr std::string_view singular = "the matrix is singular: U({0}, {0}) is exactly zero";

}  // namespace furl::la::tool
