#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include <furl/la/qr.hpp>

#include "algorithms/qr/multiplier.hpp"
#include "householder.jdf.hpp"

namespace furl::la {
namespace {

// Each entry is zero on all ranks but one.
template <Scalar T>
void share(Context& context, std::vector<T>& tau) {
  std::vector<double> parts;
  for (const T entry : tau) parts.insert(parts.end(), {std::real(entry), std::imag(entry)});
  context.all_reduce(parts, Reduction::sum);
  for (Index i = 0; i < std::ssize(tau); ++i)
    tau[i] = from_parts<T>(parts[2 * i], parts[2 * i + 1]);
}

template <Scalar T>
struct PanelFormat {
  const std::vector<T>& tau;

  void check(const Require& require, const View<T>& a) const {
    require.that(std::ssize(tau) == std::min(a.m, a.n),
                 fmt::format("tau must have {} entries, as a is {} x {}, but has {}",
                             std::min(a.m, a.n), a.m, a.n, tau.size()));
  }

  [[nodiscard]] Option option() const { return {"tau", std::as_bytes(std::span(tau))}; }

  void run(const View<T>& a, const View<T>& c, qr::Reflection how, bool skips) const {
    // Only a factorisation writes to tau.
    a.context().run(HouseholderGraph<T>(a, const_cast<T*>(tau.data()), c, how, /*factors=*/false,
                                        skips, c.period()));
  }
};

template <Scalar T>
using Multiplier = qr::Multiplier<T, PanelFormat<T>>;

}  // namespace

template <Scalar T>
void geqrf(Context& context, TiledMatrix<T>& a, std::vector<T>& tau) {
  check_arguments(context, {"geqrf"}, {}, {{"a", a}}, [&](const Require& require) {
    require.square_tiles({"a", a});
  });
  tau.assign(std::min(a.m, a.n), T{});
  const auto run = [&](const View<T>& matrix) {
    context.run(HouseholderGraph<T>(matrix, tau.data(), matrix, {}, /*factors=*/true,
                                    /*skips=*/false, matrix.period()));
  };
  on_aligned(run, a);
  share(context, tau);
}

template <Scalar T>
void unmqr(Context& context, Side side, Op op, const TiledMatrix<T>& a, const std::vector<T>& tau,
           TiledMatrix<T>& c) {
  Multiplier<T>{context, "unmqr", qr::Kind::qr, a, {tau}}.multiply(side, op, c);
}

template <Scalar T>
void ungqr(Context& context, const TiledMatrix<T>& a, const std::vector<T>& tau,
           TiledMatrix<T>& q) {
  Multiplier<T>{context, "ungqr", qr::Kind::qr, a, {tau}}.generate(q);
}

#define FURL_INSTANTIATE(T)                                                             \
  template void geqrf(Context&, TiledMatrix<T>&, std::vector<T>&);                      \
  template void unmqr(Context&, Side, Op, const TiledMatrix<T>&, const std::vector<T>&, \
                      TiledMatrix<T>&);                                                 \
  template void ungqr(Context&, const TiledMatrix<T>&, const std::vector<T>&, TiledMatrix<T>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
