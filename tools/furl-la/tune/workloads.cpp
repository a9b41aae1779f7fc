#include "tune/workloads.hpp"

#include <fmt/core.h>

#include <limits>
#include <memory>

#include <furl/error.hpp>
#include <furl/la/auxiliary.hpp>
#include <furl/la/cholesky.hpp>
#include <furl/la/lu.hpp>
#include <furl/la/qr.hpp>

#include "flops.hpp"
#include "matrix.hpp"
#include "tune/race.hpp"
#include "tuning/in_use.hpp"
#include "tuning/rules.hpp"
#include "update.jdf.hpp"

namespace furl::la::tool {
namespace {

double seconds_of(const auto& work) {
  const double start = wall_clock();
  work();
  return wall_clock() - start;
}

template <Scalar T>
struct UpdateOperands {
  UpdateOperands(Context& context, Index tile, Index order)
      : panel(context, {.rows = order, .columns = tile, .tile_rows = tile}),
        trailing(context, {.rows = order, .columns = order, .tile_rows = tile}) {
    generate_random(context, 1, panel);
    generate_random(context, 2, trailing);
  }

  void update() { panel.context().run(UpdateGraph<T>(panel, trailing)); }

  TiledMatrix<T> panel;
  TiledMatrix<T> trailing;
};

template <Scalar T>
FactorStatus factor(Context& context, Family family, TiledMatrix<T>& a) {
  if (family == Family::cholesky) return potrf(context, Uplo::lower, a);
  if (Pivots pivots; family == Family::lu) return getrf(context, a, pivots);
  geqrf(context, a);
  return {};
}

}  // namespace

Context& Bench::under(const tuning::Profile& profile, bool with_gpus) {
  const bool keeps_context = context_ && with_gpus == with_gpus_ &&
                             profile.inner_tile == profile_->inner_tile &&
                             profile.gpu_streams == profile_->gpu_streams;
  if (profile != profile_) tuning::use(profile);
  profile_ = profile;
  with_gpus_ = with_gpus;
  if (keeps_context) return *context_;
  Settings settings = tuned(settings_);
  if (!with_gpus) settings.gpus = 0;
  context_.emplace(settings);
  // The first tasks of a worker or a stream set up its memory and its libraries.
  for (const Family family : {Family::cholesky, Family::lu}) {
    constexpr Index tile = 32;
    TiledMatrix<double> a(*context_, {.rows = 8 * tile, .columns = 8 * tile, .tile_rows = tile});
    laset(*context_, Part::all, 0, 1, a);
    factor(*context_, family, a);
  }
  return *context_;
}

Update::Update(Context& context, char precision, Index tile, Index tiles)
    : flops(flops::gemm(tile * tiles, tile * tiles, tile).total(is_complex(precision))) {
  with_precision(precision, [&]<Scalar T>(T /*zero*/) {
    const auto operands = std::make_shared<UpdateOperands<T>>(context, tile, tile * tiles);
    seconds = [operands] { return seconds_of([&] { operands->update(); }); };
  });
}

bool updates_correctly(Bench& bench, const tuning::Profile& profile, char precision, Index tile) {
  return with_precision(precision, [&]<Scalar T>(T /*zero*/) {
    const auto updated_under = [&](const tuning::Profile& one) {
      auto operands = std::make_unique<UpdateOperands<T>>(bench.under(one), tile, tile + 37);
      operands->update();
      return operands;
    };
    tuning::Profile vendor = profile;
    vendor.precisions[tuning::precision_index<T>].kernels = {std::string(tuning::vendor_kernels)};
    const auto expected = updated_under(vendor);
    const auto found = updated_under(profile);
    Context& context = bench.under(profile);
    geadd(context, Part::all, Op::none, -1, expected->trailing, 1, found->trailing);
    // What two sums of `tile` products can differ by, in any order, as a share of the largest.
    const double limit = 2 * static_cast<double>(tile) * std::numeric_limits<Real<T>>::epsilon();
    return lange(context, Norm::max, found->trailing) <=
           limit * lange(context, Norm::max, expected->trailing);
  });
}

std::string_view Factorisation::routine() const {
  if (family == Family::cholesky) return "potrf";
  return family == Family::lu ? "getrf" : "geqrf";
}

double Factorisation::flops() const {
  const flops::Count count = family == Family::cholesky ? flops::potrf(order)
                             : family == Family::lu     ? flops::getrf(order, order)
                                                        : flops::geqrf(order, order);
  return count.total(is_complex(precision));
}

Index Factorisation::tile(Context& context) const {
  return with_precision(
      precision, [&]<Scalar T>(T /*zero*/) { return default_tile<T>(context, family, order); });
}

Index Factorisation::qr_inner_block(Context& context) const {
  return with_precision(
      precision, [&]<Scalar T>(T /*zero*/) { return tuning::qr_inner_block<T>(tile(context)); });
}

double Factorisation::seconds(Context& context) const {
  return with_precision(precision, [&]<Scalar T>(T /*zero*/) {
    TiledMatrix<T> a(context, {.rows = order, .columns = order, .tile_rows = tile(context)});
    if (family == Family::cholesky) {
      generate_hermitian(context, Part::lower, 1, static_cast<Real<T>>(order), a);
    } else {
      generate_random(context, 1, a);
    }
    return seconds_of([&] {
      const FactorStatus status = factor(context, family, a);
      if (status.ok()) return;
      throw Error(fmt::format("{}{} of a regular matrix of order {} ended with info = {}",
                              precision, routine(), order, status.info));
    });
  });
}

}  // namespace furl::la::tool
