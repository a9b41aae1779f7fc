// Any call of the BLAS as a value, which can be run in any precision and judged by plain loops.
#pragma once

#include <array>
#include <vector>

#include "support/reference.hpp"

namespace furl::la::test {

enum class Routine { gemm, hemm, symm, herk, syrk, her2k, syr2k, trmm, trsm };

struct BlasCall {
  Routine routine = Routine::gemm;
  Side side = Side::left;
  Uplo uplo = Uplo::lower;
  Op op = Op::none;
  Op op_b = Op::none;
  Diag diag = Diag::non_unit;
  /// A routine that takes a real factor gets the real part.
  Number alpha{0.75, -0.5};
  Number beta{-1.25, 0.25};
};

/// Every routine with every choice of its options.
std::vector<BlasCall> every_call();

/// Every routine on both sides and triangles, with one transpose or none.
std::vector<BlasCall> some_calls();

/// The result is m x n, and the inner dimension k, as far as a routine leaves them free.
struct BlasSizes {
  Index m;
  Index n;
  Index k;
};

/// In full: what a routine must not read is spoiled later. `c` is the B of trmm and trsm.
struct BlasOperands {
  Dense a;
  Dense b;
  Dense c;
};

/// Where the operands live.
struct BlasSetting {
  std::array<MatrixSpec, 3> specs;
  Index margin = 0;  ///< They are views, this far from each edge of a larger matrix.
  Context* context = &world();
};

BlasSetting in_tiles_of(Index tile, Context& context = world());

/// All that depends on the type of the entries.
struct BlasPrecision {
  bool is_real;
  double epsilon;
  Dense (*random)(Index rows, Index columns);
  Dense (*run)(const BlasCall& call, const BlasOperands& operands, const BlasSetting& setting);
};

/// float, double and their complex forms.
extern const std::array<BlasPrecision, 4> blas_precisions;

BlasOperands random_operands(const BlasPrecision& precision, const BlasCall& call, BlasSizes sizes);

/// Runs the call with NaN in all that it must not read, and checks that it changes nothing but its
/// result and makes no hidden copy.
Dense result_of(const BlasPrecision& precision, const BlasCall& call, const BlasOperands& operands,
                const BlasSetting& setting);

/// The error, in units of epsilon times the norms of the terms.
double blas_residual(const BlasPrecision& precision, const BlasCall& call,
                     const BlasOperands& operands, const Dense& result);

void check_call(const BlasPrecision& precision, const BlasCall& call, const BlasOperands& operands,
                const BlasSetting& setting);

/// On random operands.
void check_calls(const BlasPrecision& precision, const std::vector<BlasCall>& calls,
                 BlasSizes sizes, const BlasSetting& setting);

}  // namespace furl::la::test
