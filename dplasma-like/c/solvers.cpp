// <furl/la/c.h>
#include <fmt/core.h>

#include <algorithm>
#include <complex>
#include <initializer_list>
#include <string>

#include <furl/la/c.h>
#include <furl/error.hpp>
#include <furl/la/cholesky.hpp>
#include <furl/la/lu.hpp>
#include <furl/la/qr.hpp>
#include <furl/la/tuning.hpp>

#include "algorithms/arguments.hpp"
#include "drop_in/letters.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct furl_context : furl::Context {
  using Context::Context;
};

namespace {

using furl::Context;
using furl::Error;
using furl::Index;
using furl::TiledMatrix;
using furl::drop_in::op_named;
using furl::drop_in::uplo_named;
namespace la = furl::la;

thread_local std::string last_error;

template <typename Result, typename F>
Result or_else(Result failure, F action) noexcept {
  try {
    return action();
  } catch (const std::exception& error) {
    last_error = error.what();
    return failure;
  }
}

template <typename Option>
Option chosen(const std::optional<Option>& option, const char* name, const char* letters) {
  if (!option) throw Error(fmt::format("{} must be {}", name, letters));
  return *option;
}

/// One call's arguments, which every rank checks before any is used.
class Call {
 public:
  Call(furl_context* context, std::initializer_list<const furl_matrix*> matrices)
      : context_(context), matrices_(matrices) {}

  /// `check` may throw. `action` gets the matrices, and returns a FactorStatus.
  template <typename F>
  Index run(const std::function<void()>& check, F action) const {
    return or_else(Index{-1}, [&] {
      if (context_ == nullptr) throw Error("the context is null");
      context_->fail_together([&] {
        check_matrices();
        check();
      });
      const char precision = matrices_.front()->precision;
      la::check_arguments(*context_, {"a solver", {{"precision", precision}}}, {}, {});
      if (precision == 's') return with<float>(action);
      if (precision == 'd') return with<double>(action);
      return precision == 'c' ? with<std::complex<float>>(action)
                              : with<std::complex<double>>(action);
    });
  }

 private:
  void check_matrices() const {
    for (const furl_matrix* const matrix : matrices_) {
      if (matrix == nullptr) throw Error("a matrix is null");
      if (std::string_view("sdcz").find(matrix->precision) == std::string_view::npos ||
          matrix->precision != matrices_.front()->precision) {
        throw Error("the matrices must have one precision: 's', 'd', 'c' or 'z'");
      }
      if (matrix->ld < 1) throw Error("a matrix's ld must be at least 1");
    }
  }

  // C does not say how long an array is. Only a null one is known to be too short.
  template <typename T>
  [[nodiscard]] TiledMatrix<T> borrow(const furl_matrix& matrix) const {
    const Index most =
        matrix.entries != nullptr ? matrix.ld * std::max<Index>(matrix.columns, 0) : 0;
    return {*context_,
            {.rows = matrix.rows,
             .columns = matrix.columns,
             .tile_rows = matrix.tile,
             .grid{matrix.grid_rows, matrix.grid_columns},
             .layout = furl::Layout::lapack},
            std::span(static_cast<T*>(matrix.entries), static_cast<std::size_t>(most)),
            matrix.ld};
  }

  template <typename T, typename F>
  [[nodiscard]] Index with(F action) const {
    TiledMatrix<T> a = borrow<T>(*matrices_.front());
    if constexpr (std::is_invocable_v<F, TiledMatrix<T>&>) {
      return action(a).info;
    } else {
      TiledMatrix<T> b = borrow<T>(*matrices_.back());
      return action(a, b).info;
    }
  }

  Context* context_;
  std::vector<const furl_matrix*> matrices_;
};

auto checking_uplo(char letter, la::Uplo& uplo) {
  return [letter, &uplo] { uplo = chosen(uplo_named(letter), "uplo", "'L' or 'U'"); };
}

la::Op op_of(char letter) { return chosen(op_named(letter), "trans", "'N', 'T' or 'C'"); }

void require_pivots(const Index* pivots) {
  if (pivots == nullptr) throw Error("pivots is null");
}

}  // namespace

furl_context* furl_create() {
  return or_else<furl_context*>(nullptr, [] { return new furl_context(la::tuned()); });
}

furl_context* furl_create_on(int communicator) {
  return or_else<furl_context*>(
      nullptr, [&] { return new furl_context(furl::Communicator{communicator}, la::tuned()); });
}

void furl_destroy(furl_context* context) { delete context; }
int furl_rank(const furl_context* context) { return context->rank(); }
int furl_ranks(const furl_context* context) { return context->ranks(); }
const char* furl_error() { return last_error.c_str(); }

Index furl_potrf(furl_context* context, char uplo, const furl_matrix* a) {
  la::Uplo part{};
  return Call(context, {a}).run(checking_uplo(uplo, part), [&](auto& matrix) {
    return la::potrf(*context, part, matrix);
  });
}

Index furl_potrs(furl_context* context, char uplo, const furl_matrix* a, const furl_matrix* b) {
  la::Uplo part{};
  return Call(context, {a, b}).run(checking_uplo(uplo, part), [&](auto& factor, auto& sides) {
    la::potrs(*context, part, factor, sides);
    return la::FactorStatus{};
  });
}

Index furl_posv(furl_context* context, char uplo, const furl_matrix* a, const furl_matrix* b) {
  la::Uplo part{};
  return Call(context, {a, b}).run(checking_uplo(uplo, part), [&](auto& matrix, auto& sides) {
    return la::posv(*context, part, matrix, sides);
  });
}

Index furl_getrf(furl_context* context, const furl_matrix* a, Index* pivots) {
  return Call(context, {a})
      .run([&] { require_pivots(pivots); },
           [&](auto& matrix) {
             la::Pivots found;
             const la::FactorStatus status = la::getrf(*context, matrix, found);
             std::ranges::copy(found, pivots);
             return status;
           });
}

Index furl_getrs(furl_context* context, char trans, const furl_matrix* a, const Index* pivots,
                 const furl_matrix* b) {
  la::Op op{};
  const auto check = [&] {
    op = op_of(trans);
    require_pivots(pivots);
  };
  return Call(context, {a, b}).run(check, [&](auto& factors, auto& sides) {
    la::getrs(*context, op, factors, {pivots, pivots + std::min(factors.m, factors.n)}, sides);
    return la::FactorStatus{};
  });
}

Index furl_gesv(furl_context* context, const furl_matrix* a, Index* pivots, const furl_matrix* b) {
  return Call(context, {a, b})
      .run([&] { require_pivots(pivots); },
           [&](auto& matrix, auto& sides) {
             la::Pivots found;
             const la::FactorStatus status = la::gesv(*context, matrix, found, sides);
             std::ranges::copy(found, pivots);
             return status;
           });
}

Index furl_gels(furl_context* context, char trans, const furl_matrix* a, const furl_matrix* b) {
  la::Op op{};
  return Call(context, {a, b})
      .run([&] { op = op_of(trans); },
           [&](auto& matrix, auto& sides) { return la::gels(*context, op, matrix, sides); });
}
