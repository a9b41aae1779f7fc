// Between a nest's formulas and isl's sets, in both directions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clang/nest.hpp"
#include "infer/cover.hpp"

namespace furl::compiler::loops {

using Names = std::vector<std::string>;

Names variables_of(const Nest::Levels& levels);

/// What is known of a `bool`.
Expr is_zero_or_one(const Expr& size);

/// The dimensions of a set are the loop variables, outermost first, and its parameters are sizes.
/// Any function may throw TooIntricate or isl::exception. It must outlive every set.
class NestModel {
 public:
  explicit NestModel(const Nest& nest);

  /// Renews isl's budget.
  void start_step() const;

  /// The result of `step`, unless that takes more than a moment or fails. Renews the budget too.
  template <typename Step>
  auto if_easy(const Step& step) const -> std::optional<decltype(step())> {
    std::optional<decltype(step())> result;
    context_.allow(operations_if_easy);
    try {
      result = step();
    } catch (const TooIntricate&) {
      result.reset();
    } catch (const isl::exception&) {
      result.reset();
    }
    start_step();
    return result;
  }

  /// What is known of the sizes.
  [[nodiscard]] const isl::set& facts() const { return facts_; }
  /// The sizes for which a condition on them holds.
  isl::set sizes_where(const Expr& condition);
  /// The sizes that are at most `bound` from 0.
  isl::set sizes_within(std::int64_t bound);

  /// The values of the loop variables at which the program gets inside `levels`.
  isl::set points(const Nest::Levels& levels, const std::string& tuple);
  /// From each of `points` to the values of `formulas`.
  isl::map values(const isl::set& points, const Names& variables, const std::vector<Expr>& formulas,
                  const std::string& tuple);

  /// Conditions that together leave `wanted` of `known`.
  std::vector<Expr> conditions(const isl::set& wanted, const isl::set& known,
                               const Names& variables);
  /// The same as one, or nothing if all is wanted.
  std::optional<Expr> guard(const isl::set& wanted, const isl::set& known, const Names& variables);
  /// Ranges and conditions that visit the image of each point of `known`.
  infer::Sweep sweep(const isl::map& map, const isl::set& known, const Names& from,
                     const Names& to);
  /// The same in several parts, if that spares conditions. The parts do not overlap.
  std::vector<infer::Sweep> sweeps(const isl::map& map, const isl::set& known, const Names& from,
                                   const Names& to);

 private:
  struct Question;

  static constexpr unsigned long operations_if_easy = 500'000;

  AffineScope scope(const Names& variables);
  [[nodiscard]] isl::multi_id ids(const isl::space& space, std::size_t first = 0) const;
  isl::set iterations(const Nest::Level& loop, const Names& variables);
  Question ask(const isl::map& map, const isl::set& known, const Names& from, const Names& to);
  AffineScope drafts(const std::vector<infer::Symbol>& symbols);
  [[nodiscard]] std::vector<infer::Symbol> symbols(const Names& from, const Names& to) const;

  IslContext context_;
  Program no_program_;
  std::vector<infer::Symbol> sizes_;
  isl::set facts_;
};

}  // namespace furl::compiler::loops
