#include "insert/transfers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <furl/detail/tile_store.hpp>

#include "core/engine.hpp"
#include "core/hash.hpp"
#include "data/tile_ref.hpp"

namespace furl::insert {
namespace {

using core::Failure;
using Why = Purpose::Why;

constexpr Index announcement_hash = 0;

std::shared_ptr<Cell> cell_with(const std::string& text) {
  auto cell = std::make_shared<Cell>(Cell{detail::allocate({std::ssize(text), 1, 1})});
  std::ranges::copy(text, static_cast<char*>(cell->value->host.data));
  return cell;
}

std::string_view text_in(const detail::Datum& datum) {
  return {static_cast<const char*>(datum.host.data),
          static_cast<std::size_t>(datum.extent.bytes())};
}

// A furl::Collection is not made by all ranks together, so they have no common name for one.
std::size_t collection_of(const Place& place) {
  if (place.is_part) {
    const Place& whole = *static_cast<const Place*>(place.name.collection);
    const auto [i, j, k] = whole.name.indices;
    return core::hash_of(collection_of(whole), i, j, k);
  }
  const auto* const matrix = static_cast<const detail::TileStore*>(place.name.collection);
  return place.is_sized ? matrix->identity() : 0;
}

}  // namespace

Purpose Purpose::of(Why why, const Place& place, std::string_view task) {
  return {why, place.name.indices, place.name.dimensions, std::string(task), collection_of(place)};
}

Index Purpose::hash() const {
  const auto [i, j, k] = indices;
  return static_cast<Index>(core::hash_of(why, collection, i, j, k, particulars) >> 33) + 1;
}

std::string Purpose::text() const {
  const std::string tile = data::tile_text(std::span(indices).first(dimensions));
  switch (why) {
    case Why::fetch:
      return fmt::format("a new copy of {} for '{}'", tile, task);
    case Why::reuse:
      return fmt::format("the same copy of {} again for '{}'", tile, task);
    case Why::result:
      return fmt::format("the result of '{}' for {}", task, tile);
    case Why::contribution:
      return fmt::format("the contribution of {} task(s) to {}", particulars, tile);
    case Why::broadcast:
      return fmt::format("a broadcast of {} to the ranks {}", tile, task);
    case Why::meeting:
      break;
  }
  return "a collective call";
}

const detail::BodyType& Send::body_type() {
  return ErrandType<Send, detail::Mode::read>::body_type;
}

int Transfers::rank() const { return execution_.pool().engine.network().rank(); }

Draft Transfers::draft_send(int rank, const Purpose& purpose, bool is_announcement, bool copies) {
  Peer& peer = peers_[rank];
  const Index hash = is_announcement ? announcement_hash : purpose.hash();
  Send send{{this->rank(), ++peer.sent, hash}, rank, copies, is_announcement, purpose};
  Draft draft(execution_, execution_.kinds().sends(), &send);
  draft->priority = errand_priority;
  draft.follow(peer.announcement);
  return draft;
}

void Transfers::announce(int rank, const Purpose& purpose) {
  if (!checks_) return;
  Draft draft = draft_send(rank, purpose, true);
  draft.add({.cell = cell_with(purpose.text())});
  peers_[rank].announcement = draft.submit();
}

void Transfers::send(Place& place, int rank, const Purpose& purpose) {
  announce(rank, purpose);
  Draft draft = draft_send(rank, purpose, false, place.is_part);
  place.use(draft, false);
  draft.submit();
}

void Transfers::send(const std::shared_ptr<Cell>& cell, const NodeRef& maker, int rank,
                     const Purpose& purpose) {
  announce(rank, purpose);
  Draft draft = draft_send(rank, purpose, false);
  draft.add({.cell = cell});
  draft.follow(maker);
  draft.submit();
}

NodeRef Transfers::expect(int rank, std::shared_ptr<Cell> cell, const Purpose& purpose) {
  Draft gate(execution_);
  gate.hold_back();
  const NodeRef arrival = gate.submit();
  const std::array<Index, Send::key_words> key{rank, ++peers_[rank].expected,
                                               cell ? purpose.hash() : announcement_hash};
  {
    const std::lock_guard lock(lock_);
    expected_.emplace(std::pair(key[0], key[1]), Expected{arrival.node, std::move(cell), purpose});
  }
  execution_.pool().link->expect(key);
  return arrival;
}

NodeRef Transfers::expect_announcement(int rank, const Purpose& purpose) {
  return checks_ ? expect(rank, nullptr, purpose) : NodeRef{};
}

NodeRef Transfers::receive(const std::shared_ptr<Cell>& cell, int rank, const Purpose& purpose) {
  expect_announcement(rank, purpose);
  return expect(rank, cell, purpose);
}

Failure Transfers::mismatch(const std::string& what) const {
  return {Failure::Kind::broken_edge,
          fmt::format("{}; has a rank skipped a task that concerns it?{}", what,
                      checks_ ? "" : " FURL_CHECK=1 finds the first")};
}

void Transfers::arrive(const Index* key, detail::Handle data, core::Worker& worker) {
  std::unique_lock lock(lock_);
  const Expected expected = std::move(expected_.extract({key[0], key[1]}).mapped());
  lock.unlock();
  const bool is_right =
      expected.cell ? key[2] == expected.purpose.hash() : text_in(*data) == expected.purpose.text();
  if (!is_right) {
    const std::string_view sent =
        key[2] == announcement_hash ? text_in(*data) : "another tile or purpose";
    return execution_.pool().fail(mismatch(fmt::format(
        "the ranks have inserted different tasks: rank {} expects {} where rank {} has {}", rank(),
        expected.purpose.text(), key[0], sent)));
  }
  if (expected.cell) expected.cell->value = std::move(data);
  execution_.lift(*expected.gate, worker);
}

// An announcement waits for no task, so it is nearer to the cause than any tile.
std::optional<Failure> Transfers::explain_stall() {
  std::map<std::pair<bool, Index>, std::string> waiting;
  for (const std::lock_guard lock(lock_); const auto& [from, expected] : expected_) {
    waiting[{expected.cell != nullptr, expected.gate->serial}] = fmt::format(
        "expects {} from rank {}, which does not send it", expected.purpose.text(), from.first);
  }
  execution_.nodes().for_each_pending([&](const Node& node) {
    const int missing = node.missing.load(std::memory_order_relaxed);
    if (node.kind != &execution_.kinds().sends() || missing > 0) return;
    const Send& send = Send::of(node);
    waiting[{!send.is_announcement, node.serial}] =
        fmt::format("has {} for rank {}, which does not expect it", send.purpose.text(), send.rank);
  });
  if (waiting.empty()) return std::nullopt;
  const auto& [order, text] = *waiting.begin();
  Failure failure = mismatch(fmt::format("the inserted tasks are stuck: rank {} {}", rank(), text));
  const bool is_cause = checks_ && !order.first;
  failure.kind = is_cause ? Failure::Kind::broken_edge : Failure::Kind::task_waiting;
  return failure;
}

}  // namespace furl::insert
