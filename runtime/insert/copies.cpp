#include "insert/copies.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <furl/error.hpp>

#include "core/broadcast_tree.hpp"
#include "data/temporary.hpp"

namespace furl::insert {
namespace {

using detail::Mode;
using Why = Purpose::Why;

Source& source_on(Place& place, int rank) {
  auto copy = std::ranges::lower_bound(place.copies, rank, {}, &std::pair<int, Source>::first);
  if (copy == place.copies.end() || copy->first != rank) {
    copy = place.copies.emplace(copy, rank, Source::none);
  }
  return copy->second;
}

/// One rank's place in a broadcast.
struct Branch {
  int parent = -1;
  std::vector<int> below;
};

std::optional<Branch> branch_of(int rank, int root, std::vector<int> ranks, Broadcast shape) {
  core::order_from(root, ranks);
  Branch branch{.below = std::move(ranks)};
  for (int node = root; node != rank;) {
    std::optional<Branch> next;
    const int parent = node;
    core::for_each_child(shape, branch.below, [&](int child, std::span<const int> below) {
      if (next || (child != rank && std::ranges::find(below, rank) == below.end())) return;
      next = {parent, {below.begin(), below.end()}};
      node = child;
    });
    if (!next) return std::nullopt;
    branch = std::move(*next);
  }
  return branch;
}

Purpose purpose_of_broadcast(const Place& place, std::span<const int> ranks, Broadcast shape) {
  constexpr std::size_t most_named = 8;
  const std::array shapes{"star", "chain", "binomial tree"};
  Purpose purpose = Purpose::of(
      Why::broadcast, place,
      fmt::format(
          "{}{} along a {}", fmt::join(ranks.first(std::min(ranks.size(), most_named)), ", "),
          ranks.size() > most_named ? ", ..." : "", shapes.at(static_cast<std::size_t>(shape))));
  const std::string_view bytes(reinterpret_cast<const char*>(ranks.data()), ranks.size_bytes());
  purpose.particulars = std::hash<std::string_view>{}(bytes) + static_cast<std::size_t>(shape);
  return purpose;
}

}  // namespace

void require_same_size(const detail::Datum& value, const detail::Datum& tile) {
  if (value.extent == tile.extent) return;
  throw Error(fmt::format("another rank's tile of {} x {} entries does not fit one of {} x {}",
                          value.extent.rows, value.extent.columns, tile.extent.rows,
                          tile.extent.columns));
}

void Copies::receive_copy(Place& place, int sender, Source source, const Purpose& purpose) {
  place.value.cell = std::make_shared<Cell>();
  place.source = source;
  place.users.set_writer(transfers_.receive(place.value.cell, sender, purpose));
}

// The owner need not see the readers of a broadcast, so those are never announced.
NodeRef Copies::fetch(Place& place, int runner, std::string_view task) {
  if (place.is_ours()) {
    Source& source = source_on(place, runner);
    if (source == Source::fetch) transfers_.announce(runner, Purpose::of(Why::reuse, place, task));
    if (source != Source::none) return {};
    source = Source::fetch;
    transfers_.send(place, runner, Purpose::of(Why::fetch, place, task));
  } else if (runner == rank_ && place.source == Source::none) {
    receive_copy(place, place.name.owner, Source::fetch, Purpose::of(Why::fetch, place, task));
  } else if (runner == rank_ && place.source == Source::fetch) {
    return transfers_.expect_announcement(place.name.owner, Purpose::of(Why::reuse, place, task));
  }
  return {};
}

void Copies::provide_room(Place& place, int runner) const {
  if (runner != rank_) return;
  place.value.cell = std::make_shared<Cell>(Cell{detail::allocate_later(place.extent())});
  place.users = {};
}

// The runner drops its copy too. To keep it, it would have to see every other writer of the tile.
void Copies::note_written(Place& place, int runner, std::string_view task) {
  if (runner != place.name.owner && runner == rank_) {
    transfers_.send(place, place.name.owner, Purpose::of(Why::result, place, task));
  } else if (runner != place.name.owner && place.is_ours()) {
    const auto result = std::make_shared<Cell>();
    store(place, result, transfers_.receive(result, runner, Purpose::of(Why::result, place, task)));
  }
  forget(place);
}

NodeRef Copies::store(Place& place, const std::shared_ptr<Cell>& cell, const NodeRef& maker) {
  Draft draft = errand<Mode::read, Mode::write>(
      execution_, "store", [](const detail::Datum& value, detail::Datum& tile) {
        require_same_size(value, tile);
        data::copy_entries(tile.extent, value.host, tile.host);
      });
  draft.add({.cell = cell});
  draft.follow(maker);
  place.use(draft, true);
  return draft.submit();
}

void Copies::broadcast(Place& place, std::vector<int> ranks, Broadcast shape) {
  if (place.is_ours()) {
    for (const int rank : ranks) source_on(place, rank) = Source::broadcast;
  } else if (!std::ranges::binary_search(ranks, rank_)) {
    return;
  }
  const Purpose purpose = purpose_of_broadcast(place, ranks, shape);
  const Branch branch = branch_of(rank_, place.name.owner, std::move(ranks), shape).value();
  if (!place.is_ours()) receive_copy(place, branch.parent, Source::broadcast, purpose);
  core::for_each_child(shape, branch.below, [&](int child, std::span<const int> /*below*/) {
    transfers_.send(place, child, purpose);
  });
}

void Copies::forget(Place& place) {
  place.copies.clear();
  if (place.is_ours()) return;
  place.value.cell.reset();
  place.source = Source::none;
  place.users = {};
}

}  // namespace furl::insert
