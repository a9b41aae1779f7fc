#include <string_view>

#include <furl/la/cholesky.hpp>

#include "algorithms/arguments.hpp"
#include "kernels/scalars.hpp"
#include "potrf.jdf.hpp"
#include "potrs.jdf.hpp"

namespace furl::la {
namespace {

void check_system(const Require& require, const Argument& a, const Argument& b) {
  require.square(a);
  require.same(rows(a), rows(b));
}

template <Scalar T>
FactorStatus factor(Context& context, LowerView<T> a) {
  Breakdown breakdown;
  context.run(PotrfGraph<T>(a, breakdown));
  return breakdown.status(context);
}

}  // namespace

template <Scalar T>
FactorStatus potrf(Context& context, Uplo uplo, TiledMatrix<T>& a) {
  check_arguments(context, "potrf", {}, {{"a", a}}, [&](const Require& require) {
    require.square({"a", a});
  });
  return factor<T>(context, {uplo, a});
}

template <Scalar T>
void potrs(Context& context, Uplo uplo, const TiledMatrix<T>& a, TiledMatrix<T>& b) {
  check_arguments(context, "potrs", {{"a", a}}, {{"b", b}}, [&](const Require& require) {
    check_system(require, {"a", a}, {"b", b});
  });
  context.run(PotrsGraph<T>({uplo, a}, b));
}

template <Scalar T>
FactorStatus posv(Context& context, Uplo uplo, TiledMatrix<T>& a, TiledMatrix<T>& b) {
  check_arguments(context, "posv", {}, {{"a", a}, {"b", b}}, [&](const Require& require) {
    check_system(require, {"a", a}, {"b", b});
  });
  const FactorStatus status = factor<T>(context, {uplo, a});
  if (status.ok()) context.run(PotrsGraph<T>({uplo, a}, b));
  return status;
}

#define FURL_INSTANTIATE(T)                                                    \
  template FactorStatus potrf(Context&, Uplo, TiledMatrix<T>&);                \
  template void potrs(Context&, Uplo, const TiledMatrix<T>&, TiledMatrix<T>&); \
  template FactorStatus posv(Context&, Uplo, TiledMatrix<T>&, TiledMatrix<T>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
