#include "insert/sequence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/engine.hpp"
#include "core/worker_thread.hpp"
#include "data/tile_ref.hpp"
#include "insert/steps.hpp"

namespace furl::insert {
namespace {

using detail::Argument;
using detail::Mode;
using detail::TileName;

// What a task does to a tile that it may name several times.
Mode combined(Mode one, Mode other, const TileName& name) {
  if (steps::is_partial(one) || steps::is_partial(other)) {
    throw Error("a task that reduces into " + data::tile_text(name) + " must not name it twice");
  }
  return one == other ? one : Mode::read_write;
}

// Sorted, distinct, and without the root.
std::vector<int> audience(std::optional<std::span<const int>> given, int root, int ranks) {
  std::vector<int> others(given ? 0 : ranks);
  std::iota(others.begin(), others.end(), 0);
  for (const int rank : given.value_or(std::span<const int>{})) {
    if (rank < 0 || rank >= ranks) {
      throw Error(fmt::format("cannot broadcast to rank {}, of {} ranks", rank, ranks));
    }
    others.push_back(rank);
  }
  std::ranges::sort(others);
  others.erase(std::unique(others.begin(), others.end()), others.end());
  std::erase(others, root);
  return others;
}

}  // namespace

Sequence::Sequence(Context& context, Index window)
    : context_(context),
      rank_(context.rank()),
      ranks_(context.ranks()),
      tasks_between_reports_(std::clamp<Index>(window / 8 / context.threads(), 1, 256)),
      execution_(transfers_, std::max<Index>(window, 1)),
      transfers_(execution_, context.engine().checks_graphs()),
      copies_(execution_, transfers_, rank_),
      reductions_(execution_, transfers_, rank_),
      messages_(execution_, copies_) {
  pool_ = context.engine().start_fed(context, execution_.graph(), *this);
  step([&] {
    if (window < 1) throw Error(fmt::format("the window must be positive, not {}", window));
  });
}

Sequence::~Sequence() {
  for (Place& place : places_) {
    if (place.partition) place.partition->whole = nullptr;
  }
  if (execution_.turn().has_ended()) return;
  if (std::uncaught_exceptions() > 0) pool_->give_up();
  core::wait_in_destructor("an inserter", [&] { wait(); });
}

// A mistake on one rank fails the pool, so that all hear of its cause.
template <typename F>
void Sequence::step(F action) {
  if (core::is_worker_thread_of(context_.engine())) {
    throw Error("a task body must not call an inserter of its own context");
  }
  Turn& turn = execution_.turn();
  if (!turn.enter()) end_and_throw();
  try {
    action();
    turn.poll();
  } catch (...) {
    if (!turn.has_ended()) pool_->fail_with_current("cannot insert");
    end_and_throw();
  }
  turn.leave();
}

template <typename F>
void Sequence::step_with_room(F action) {
  step([&] {
    if (execution_.is_window_full() && !execution_.wait_for_room()) end_and_throw();
    action();
  });
}

void Sequence::end_and_throw() {
  execution_.turn().end();
  pool_->throw_if_failed();
  throw Error("an inserter cannot be used after wait()");
}

void Sequence::wait_for(const NodeRef& node) {
  if (!node.is_pending()) return;
  Draft gate(execution_);
  gate->wakes_program = true;
  gate.follow(node);
  const Node& waking = *gate.submit().node;
  if (!execution_.turn().wait_until([&] { return waking.is_done(); })) end_and_throw();
}

Place& Sequence::place_of(const TileName& name) {
  if (name.context != &context_) throw Error(data::tile_text(name) + " belongs to another context");
  Place& place = places_[name];
  if (place.partition) throw Error(data::tile_text(name) + " is partitioned; join its parts first");
  if (place.is_joined) throw Error("a part of a tile cannot be used after join()");
  place.plain = nullptr;
  return place;
}

Place& Sequence::settled_place_of(const TileName& name) {
  Place& place = place_of(name);
  reductions_.close(place);
  return place;
}

int Sequence::runner_of(const TaskOptions& options, Arguments arguments) const {
  if (options.rank) {
    if (*options.rank >= 0 && *options.rank < ranks_) return *options.rank;
    throw Error(fmt::format("'{}' cannot run on rank {}, of {} ranks", options.name, *options.rank,
                            ranks_));
  }
  if (ranks_ == 1 || arguments.empty()) return 0;
  const auto preference = [](const Argument& argument) {
    return steps::is_partial(argument.mode) ? 2 : argument.mode == Mode::read ? 1 : 0;
  };
  return std::ranges::min_element(arguments, {}, preference)->name->owner;
}

Draft Sequence::draft(const TaskOptions& options, const detail::BodyType& body_type, void* body) {
  Draft task(execution_, execution_.kinds().find(body_type, options.name, false), body);
  task->number = inserted_;
  task->priority = options.priority;
  task->gpu = options.gpu;
  return task;
}

bool Sequence::find_plain_places(Arguments arguments) {
  used_.clear();
  for (const Argument& argument : arguments) {
    Place* const place = places_.find_plain(*argument.name);
    if (place == nullptr || steps::is_partial(argument.mode)) return false;
    used_.push_back(place);
  }
  return true;
}

// For a task that runs elsewhere and on others' tiles. It may still outdate our copies.
void Sequence::pass_by(Arguments arguments, int runner) {
  for (const Argument& argument : arguments) {
    if (argument.mode == Mode::read && reductions_.empty()) continue;
    Place* const place = places_.find(*argument.name);
    if (place == nullptr) continue;
    steps::is_partial(argument.mode) ? reductions_.open(*place, argument, runner)
                                     : reductions_.close(*place);
    if (argument.mode != Mode::read) Copies::forget(*place);
  }
}

void Sequence::insert(const TaskOptions& options, const detail::BodyType& body_type, void* body,
                      Arguments arguments) {
  step_with_room([&] {
    const int runner = runner_of(options, arguments);
    const auto is_ours = [](const Argument& argument) { return argument.name->element != nullptr; };
    if (runner == rank_ && find_plain_places(arguments)) {
      Draft task = draft(options, body_type, body);
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        task.add(*used_[i]->plain);
        arguments[i].mode == Mode::read ? task.read(used_[i]->users) : task.write(used_[i]->users);
      }
      task.submit();
    } else if (runner == rank_ || std::ranges::any_of(arguments, is_ours)) {
      insert_slowly(options, body_type, body, arguments, runner);
    } else {
      pass_by(arguments, runner);
    }
    ++inserted_;
  });
}

// Returns what the task must follow besides the tile's users.
NodeRef Sequence::prepare(Place& place, const Argument& argument, Mode use, int runner,
                          std::string_view task) {
  if (steps::is_partial(use)) {
    reductions_.open(place, argument, runner);
    return {};
  }
  reductions_.close(place);
  if (runner == place.name.owner) return {};
  if (use != Mode::write || !place.is_sized) return copies_.fetch(place, runner, task);
  copies_.provide_room(place, runner);
  return {};
}

void Sequence::insert_slowly(const TaskOptions& options, const detail::BodyType& body_type,
                             void* body, Arguments arguments, int runner) {
  used_.clear();
  tiles_.clear();
  for (const Argument& argument : arguments) {
    Place* const place = used_.emplace_back(&place_of(*argument.name));
    const auto same = std::ranges::find(tiles_, place, &TileUse::place);
    if (same == tiles_.end()) {
      tiles_.push_back({place, &argument, argument.mode});
    } else {
      same->mode = combined(same->mode, argument.mode, place->name);
    }
  }
  for (TileUse& tile : tiles_) {
    tile.checked = prepare(*tile.place, *tile.argument, tile.mode, runner, options.name);
  }
  if (runner == rank_) {
    Draft task = draft(options, body_type, body);
    for (const TileUse& tile : tiles_) task.follow(tile.checked);
    for (std::size_t i = 0; i < used_.size(); ++i) {
      const Mode mode = arguments[i].mode;
      steps::is_partial(mode) ? reductions_.contribute(*used_[i], task)
                              : used_[i]->use(task, mode != Mode::read);
    }
    task.submit();
  }
  for (const TileUse& tile : tiles_) follow_up(*tile.place, tile.mode, runner, options.name);
}

void Sequence::follow_up(Place& place, Mode use, int runner, std::string_view task) {
  if (use == Mode::reduce_in_order) reductions_.close(place);
  if (steps::is_partial(use)) {
    Copies::forget(place);
  } else if (use != Mode::read) {
    copies_.note_written(place, runner, task);
  }
  if (place.copies.empty() && !place.reduction) place.plain = place.value.element;
}

void Sequence::broadcast(const TileName& tile, std::optional<std::span<const int>> ranks,
                         std::optional<Broadcast> shape) {
  step_with_room([&] {
    copies_.broadcast(settled_place_of(tile), audience(ranks, tile.owner, ranks_),
                      shape.value_or(context_.engine().configuration().broadcast));
  });
}

void Sequence::forget(const TileName& tile) {
  step([&] {
    Place* const place = places_.find(tile);
    if (place == nullptr) return;
    reductions_.close(*place);
    Copies::forget(*place);
  });
}

// An errand brings the tile to the host, and a gate behind it stands for the program's use.
Hold* Sequence::acquire(const Argument& use) {
  Hold* hold = nullptr;
  step_with_room([&] {
    Place& place = settled_place_of(*use.name);
    const bool writes = use.mode != Mode::read;
    if (writes) Copies::forget(place);
    if (!place.is_ours() && place.source == Source::none) return;
    hold = &holds_.emplace_back(Hold{this, data::tile_text(place.name), nullptr, place.value.cell});
    const auto note = [hold](const detail::Datum& tile) { hold->datum = &tile; };
    Draft visit = writes ? errand<Mode::read_write>(execution_, "acquire", note)
                         : errand<Mode::read>(execution_, "acquire", note);
    place.use(visit, writes);
    const NodeRef visited = visit.submit();
    Draft gate(execution_);
    gate.hold_back();
    writes ? gate.write(place.users) : gate.read(place.users);
    hold->gate = gate.submit().node;
    wait_for(visited);
  });
  return hold;
}

void Sequence::release(Hold& hold) noexcept {
  Turn& turn = execution_.turn();
  if (hold.gate != nullptr && turn.enter()) execution_.lift(*hold.gate);
  turn.leave();
  holds_.remove_if([&](const Hold& other) { return &other == &hold; });
}

std::shared_ptr<Partition> Sequence::partition(const TileName& tile, Index rows, Index columns) {
  std::shared_ptr<Partition> partition;
  step_with_room([&] {
    Place& whole = settled_place_of(tile);
    Copies::forget(whole);
    partition = split(execution_, places_, whole, rows, columns);
  });
  return partition;
}

void Sequence::join(const std::shared_ptr<Partition>& partition) {
  step_with_room([&] {
    if (!partition) throw Error("these parts are of no tile");
    for (Index j = 0; j < partition->columns; ++j) {
      for (Index i = 0; i < partition->rows; ++i)
        Copies::forget(settled_place_of(partition->name_of(i, j)));
    }
    furl::insert::join(execution_, places_, partition);
  });
}

// It waits for no room, since the window may be full of tasks that only its other end can free.
NodeRef Sequence::start_message(const Argument& tile, const detail::Envelope& envelope) {
  NodeRef ending;
  step([&] {
    Place& place = place_of(*tile.name);
    if (!place.is_ours()) {
      throw Error(fmt::format("only rank {} can send or receive {}", place.name.owner,
                              data::tile_text(place.name)));
    }
    // The other ranks do not make this call, and would go on adding to their shares.
    if (place.reduction && !place.reduction->is_all_of(rank_)) {
      throw Error(fmt::format("other ranks are reducing into {}; call forget() on all ranks first",
                              data::tile_text(place.name)));
    }
    reductions_.close(place);
    ending = tile.mode == Mode::read ? messages_.send(place, envelope)
                                     : messages_.receive(place, envelope);
  });
  return ending;
}

void Sequence::wait_for_message(const NodeRef& ending) {
  if (ending.is_pending()) step([&] { wait_for(ending); });
}

bool Sequence::has_ended(const NodeRef& ending) {
  if (ending.is_pending()) step([] {});
  return !ending.is_pending();
}

// In each round a rank hears, at first or second hand, from twice as many others.
void Sequence::meet() {
  step([&] {
    const Purpose purpose{Purpose::Why::meeting};
    for (int distance = 1; distance < ranks_; distance *= 2) {
      const auto token = std::make_shared<Cell>(Cell{detail::allocate({1, 1, 1})});
      *static_cast<char*>(token->value->host.data) = 0;
      transfers_.send(token, {}, (rank_ + distance) % ranks_, purpose);
      wait_for(transfers_.receive(std::make_shared<Cell>(), (rank_ + ranks_ - distance) % ranks_,
                                  purpose));
    }
  });
}

void Sequence::wait() {
  if (execution_.turn().has_ended()) return pool_->throw_if_failed();
  step([&] {
    reductions_.close_all();
    for (Hold& hold : holds_) execution_.lift(*std::exchange(hold.gate, nullptr));
    for (Place& place : places_) Copies::forget(place);
    if (!execution_.wait_for_all()) end_and_throw();
    is_complete_.store(true, std::memory_order_release);
    pool_->drain_if_done();
    execution_.turn().end();
  });
  pool_->throw_if_failed();
}

bool Sequence::is_complete() const { return is_complete_.load(std::memory_order_acquire); }

core::Failure Sequence::explain_stall() {
  if (is_complete()) return {};
  const std::optional<core::Failure> of_transfers = transfers_.explain_stall();
  const auto held = std::ranges::find_if(holds_, [](const Hold& hold) {
    return hold.gate != nullptr && hold.datum != nullptr && !hold.gate->successors.empty();
  });
  if (held == holds_.end()) return of_transfers.value_or(core::Failure{});
  return {
      core::Failure::Kind::cycle,
      fmt::format("the inserted tasks are stuck: rank {} waits for tasks that wait for {}, which "
                  "it has acquired; release that first, or widen the window",
                  rank_, held->tile)};
}

}  // namespace furl::insert
