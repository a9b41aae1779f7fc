#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include <furl/la/qr.hpp>

#include "algorithms/qr/multiplier.hpp"
#include "algorithms/qr/options.hpp"
#include "geqrf.jdf.hpp"
#include "tuning/rules.hpp"
#include "unmqr.jdf.hpp"

namespace furl::la {

template <Scalar T>
struct Reflectors<T>::Parts {
  Parts(const View<T>& a, Index chains, Index inner_block)
      : is_lq(a.is_transposed),
        rows(a.matrix().m),
        columns(a.matrix().n),
        tile(a.nb),
        tree{a.mt, chains},
        heads(a, 0, chains, inner_block),
        victims(a, 1, a.mt, inner_block) {}

  bool is_lq;
  Index rows;
  Index columns;
  Index tile;
  ReductionTree tree;
  TFactors<T> heads;
  TFactors<T> victims;
};

namespace {

using qr::Kind;

// What all ranks have together.
struct Machine {
  explicit Machine(Context& context) {
    std::array<Index, 2> counts{context.threads(), context.gpus()};
    context.all_reduce(counts, Reduction::sum);
    workers = counts[0];
    has_gpus = counts[1] > 0;
    speed = static_cast<double>(counts[0] + cores_per_gpu * counts[1]);
  }

  static constexpr Index cores_per_gpu = 50;  // Roughly, in an update.

  Index workers;
  bool has_gpus;
  double speed;  ///< In cores.
};

// Counted in eliminations. With several chains each panel waits for the whole of the one before,
// which on a large machine takes longer than all the updates do (furl-sim geqrf --nodes 64).
bool is_faster_as_one_chain(Index chains, Index mt, Index nt, const Machine& machine) {
  const auto rows = static_cast<double>(mt);
  const auto panels = static_cast<double>(std::min(mt, nt));
  const auto count = static_cast<double>(chains);
  const double work =
      panels * (static_cast<double>(nt) - panels / 3) * (rows - panels / 3) / machine.speed;
  const double path = panels * ((rows - panels / 2) / count + std::log2(count) + 1);
  return path > std::max(work, rows + 2 * panels);
}

// Eliminating a square is faster than eliminating a triangle, so there are as few chains as keep
// the ranks' tiles apart and the workers busy. A chain has a task ready in each tile column. Only a
// single chain lets the panels overlap.
Index chains_for(Tree tree, Index mt, Index nt, Index period, const Machine& machine) {
  const Index workers = machine.workers;
  if (tree == Tree::flat || mt == 0) return 1;
  Index chains = tree == Tree::binary ? mt : period;
  const auto ready_tasks = [&] { return chains == 1 ? nt * (nt + 1) / 2 : chains * nt; };
  while (workers > 1 && ready_tasks() < 2 * workers && 4 * chains <= mt) chains *= 2;
  if (tree != Tree::binary && is_faster_as_one_chain(chains, mt, nt, machine)) return 1;
  return std::clamp<Index>(std::min(chains, mt), 1, most_chains);
}

// A GPU needs a larger block than a core does, and there a tile's blocks are made about equal.
template <Scalar T>
Index inner_block_for(Context& context, Index tile, bool has_gpus) {
  if (has_gpus) {
    const Index blocks = (tile + 255) / 256;
    return ((tile + blocks - 1) / blocks + 7) / 8 * 8;
  }
  // The ranks' machines may be tuned differently.
  std::array block{tuning::qr_inner_block<T>(tile)};
  context.all_reduce(block, Reduction::max);
  return std::min(block[0], tile);
}

template <Scalar T>
Reflectors<T> factor(Context& context, std::string_view routine, Kind kind, TiledMatrix<T>& a,
                     const QrOptions& options) {
  const Call call{routine,
                  {{"options.tree", options.tree}, {"options.inner_block", options.inner_block}}};
  check_arguments(context, call, {}, {{"a", a}}, [&](const Require& require) {
    qr::check_factorisation(require, {"a", a}, options);
  });
  const Machine machine(context);
  const auto run = [&](TiledMatrix<T>& matrix) {
    const View<T> view = qr::view_for(kind, matrix);
    const auto parts = std::make_shared<typename Reflectors<T>::Parts>(
        view, chains_for(options.tree, view.mt, view.nt, view.period(), machine),
        options.inner_block > 0
            ? options.inner_block
            : inner_block_for<T>(context, std::clamp<Index>(view.n, 1, a.nb), machine.has_gpus));
    context.run(GeqrfGraph<T>(view, parts->tree, parts->heads, parts->victims,
                              {Op::adjoint, parts->is_lq, parts->is_lq}));
    return Reflectors<T>(parts);
  };
  return on_aligned(run, a);
}

template <Scalar T>
struct TileFormat {
  const Reflectors<T>& reflectors;

  void check(const Require& require, const View<T>& a) const {
    const auto& parts = reflectors.parts();
    const TiledMatrix<T>& matrix = a.matrix();
    require.that(&parts.heads.context() == &a.context(),
                 "the reflectors belong to another context");
    require.that(parts.is_lq == a.is_transposed,
                 parts.is_lq ? "the reflectors must come from geqrf, but are gelqf's"
                             : "the reflectors must come from gelqf, but are geqrf's");
    require.that(parts.rows == matrix.m && parts.columns == matrix.n && parts.tile == a.nb,
                 fmt::format("the reflectors belong to a matrix of {} x {} with tiles of {}, but a "
                             "is {} x {} with tiles of {}",
                             parts.rows, parts.columns, parts.tile, matrix.m, matrix.n, a.nb));
    require.that(parts.heads.lies_with(a) && parts.victims.lies_with(a),
                 "the reflectors belong to a matrix with another distribution than a's");
  }

  [[nodiscard]] Option option() const {
    return {"the reflectors' tree", reflectors.parts().tree.chains};
  }

  void run(const View<T>& a, const View<T>& c, qr::Reflection how, bool skips) const {
    const auto& parts = reflectors.parts();
    a.context().run(UnmqrGraph<T>(a, parts.tree, parts.heads, parts.victims, c, how, skips));
  }
};

template <Scalar T>
using Multiplier = qr::Multiplier<T, TileFormat<T>>;

}  // namespace

template <Scalar T>
Reflectors<T> geqrf(Context& context, TiledMatrix<T>& a, const QrOptions& options) {
  return factor(context, "geqrf", Kind::qr, a, options);
}

template <Scalar T>
Reflectors<T> gelqf(Context& context, TiledMatrix<T>& a, const QrOptions& options) {
  return factor(context, "gelqf", Kind::lq, a, options);
}

template <Scalar T>
void unmqr(Context& context, Side side, Op op, const TiledMatrix<T>& a,
           const Reflectors<T>& reflectors, TiledMatrix<T>& c) {
  Multiplier<T>{context, "unmqr", Kind::qr, a, {reflectors}}.multiply(side, op, c);
}

template <Scalar T>
void unmlq(Context& context, Side side, Op op, const TiledMatrix<T>& a,
           const Reflectors<T>& reflectors, TiledMatrix<T>& c) {
  Multiplier<T>{context, "unmlq", Kind::lq, a, {reflectors}}.multiply(side, op, c);
}

template <Scalar T>
void ungqr(Context& context, const TiledMatrix<T>& a, const Reflectors<T>& reflectors,
           TiledMatrix<T>& q) {
  Multiplier<T>{context, "ungqr", Kind::qr, a, {reflectors}}.generate(q);
}

template <Scalar T>
void unglq(Context& context, const TiledMatrix<T>& a, const Reflectors<T>& reflectors,
           TiledMatrix<T>& q) {
  Multiplier<T>{context, "unglq", Kind::lq, a, {reflectors}}.generate(q);
}

#define FURL_INSTANTIATE(T)                                                                    \
  template Reflectors<T> geqrf(Context&, TiledMatrix<T>&, const QrOptions&);                   \
  template Reflectors<T> gelqf(Context&, TiledMatrix<T>&, const QrOptions&);                   \
  template void unmqr(Context&, Side, Op, const TiledMatrix<T>&, const Reflectors<T>&,         \
                      TiledMatrix<T>&);                                                        \
  template void unmlq(Context&, Side, Op, const TiledMatrix<T>&, const Reflectors<T>&,         \
                      TiledMatrix<T>&);                                                        \
  template void ungqr(Context&, const TiledMatrix<T>&, const Reflectors<T>&, TiledMatrix<T>&); \
  template void unglq(Context&, const TiledMatrix<T>&, const Reflectors<T>&, TiledMatrix<T>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
