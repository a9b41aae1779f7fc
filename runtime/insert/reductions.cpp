#include "insert/reductions.hpp"

#include <algorithm>

#include <furl/error.hpp>

#include "core/engine.hpp"
#include "data/gpu_copies.hpp"
#include "data/tile_ref.hpp"

namespace furl::insert {
namespace {

using detail::Mode;

// Leaves the result in the partials' own cell.
void fold_together(Partials& partials, detail::FoldTile fold) {
  for (detail::Handle& partial : partials.idle) {
    data::bring_to_host(*partial);
    data::drop_gpu_copies(*partial);
    if (partials.value) {
      fold(*partial, *partials.value);
    } else {
      partials.value = std::move(partial);
    }
  }
  partials.idle.clear();
}

}  // namespace

// An operation has one identity, so the first task's serves for all.
void Reductions::open(Place& place, const detail::Argument& argument, int runner) {
  const bool continues =
      place.reduction && argument.mode == Mode::reduce && place.reduction->fold == argument.fold;
  if (!continues) close(place);
  if (runner != rank_ && !place.is_ours()) return;
  if (!place.reduction)
    place.reduction = std::make_shared<OpenReduction>(OpenReduction{argument.fold});
  const auto [share, is_new] = place.reduction->shares.emplace(runner, shares_made_ + 1);
  if (is_new) {
    shares_.emplace(
        ++shares_made_,
        Share{&place, runner, runner == rank_ ? make_partials(place, argument) : nullptr});
  }
  ++shares_.at(share->second).tasks;
}

std::shared_ptr<Partials> Reductions::make_partials(const Place& place,
                                                    const detail::Argument& argument) {
  if (!place.is_ours() && !place.is_sized) {
    throw Error("only its owner knows the size of " + data::tile_text(place.name) +
                " of a furl::Collection, so a task that reduces into it must run there");
  }
  const core::Engine& engine = execution_.pool().engine;
  auto partials = std::make_shared<Partials>();
  partials->identity.assign(argument.identity.begin(), argument.identity.end());
  partials->extent = place.extent();
  partials->unmade = engine.threads() + engine.gpus() * (engine.configuration().gpu_streams + 2);
  return partials;
}

void Reductions::contribute(Place& place, Draft& task) {
  task.add({.cell = shares_.at(place.reduction->shares.at(rank_)).partials});
  task.read(place.contributors);
}

NodeRef Reductions::merge(const Share& share) {
  Draft draft =
      errand(execution_, "merge", [partials = share.partials, fold = share.place->reduction->fold] {
        fold_together(*partials, fold);
      });
  draft.follow_readers(share.place->contributors);
  return draft.submit();
}

void Reductions::close(const Share& share) {
  Place& place = *share.place;
  Purpose purpose = Purpose::of(Purpose::Why::contribution, place);
  purpose.particulars = share.tasks;
  if (!place.is_ours())
    return transfers_.send(share.partials, merge(share), place.name.owner, purpose);
  const std::shared_ptr<Cell> sum = share.partials ? share.partials : std::make_shared<Cell>();
  const NodeRef made = share.partials ? merge(share) : transfers_.receive(sum, share.rank, purpose);
  Draft draft = errand<Mode::read, Mode::read_write>(
      execution_, "fold",
      [fold = place.reduction->fold](const detail::Datum& from, detail::Datum& tile) {
        require_same_size(from, tile);
        fold(from, tile);
      });
  draft.add({.cell = sum});
  draft.follow(made);
  place.use(draft, true);
  draft.submit();
}

void Reductions::close(Place& place) {
  if (!place.reduction) return;
  for (const auto& [rank, key] : place.reduction->shares) close(shares_.extract(key).mapped());
  place.reduction.reset();
}

void Reductions::close_all() {
  for (const auto& [key, share] : shares_) close(share);
  for (const auto& [key, share] : std::exchange(shares_, {})) share.place->reduction.reset();
}

}  // namespace furl::insert
