#include "core/teams.hpp"

#include <algorithm>
#include <optional>

#include "core/blas_threads.hpp"
#include "core/engine.hpp"
#include "core/frame_job.hpp"
#include "core/worker.hpp"

namespace furl::core {
namespace {

// The first is dropped.
constexpr double samples_to_choose_by = 3;

// The smallest that has that many, or else the largest.
std::size_t at_least(std::span<const Group> groups, double cores) {
  std::size_t index = 0;
  while (index + 1 < groups.size() && groups[index + 1].size >= cores) ++index;
  return index;
}

}  // namespace

Teams::Teams(Engine& engine) : engine_(engine), places_(engine.threads()) {}

// A size that has no model yet is tried.
std::shared_ptr<Gang> Teams::call(detail::Task& task, const model::Work& work, int worker) {
  const std::vector<Group> groups = groups_around(worker, engine_.placement().closeness);
  std::vector<GroupOffer> offers;
  std::optional<std::size_t> chosen;
  if (work.costs.cores >= 0) chosen = at_least(groups, work.costs.cores);
  for (const Group& group : groups) {
    const model::Prediction known =
        engine_.models().predict(work, model::team_of(group.size)).value_or(model::Prediction{});
    if (!chosen && known.samples < samples_to_choose_by) chosen = offers.size();
    offers.push_back({group.size, 0, known.seconds});
  }
  const std::lock_guard lock(lock_);
  const double now = trace::steady_seconds();
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const Place& place : std::span(places_).subspan(groups[i].first, groups[i].size)) {
      offers[i].wait_seconds = std::max(offers[i].wait_seconds, place.free_at - now);
    }
  }
  const Index waiting = std::max<Index>(task.type->pool->queued_tasks(), 0);
  const std::size_t best = chosen.value_or(best_group(offers, engine_.threads(), waiting));
  auto gang = std::make_shared<Gang>(task, groups[best], worker);
  for (Place& place : std::span(places_).subspan(gang->group.first, gang->group.size)) {
    place.gangs.push_back(gang);
    place.free_at = now + offers[best].wait_seconds + offers[best].run_seconds;
    place.is_called.store(true, std::memory_order_relaxed);
  }
  return gang;
}

std::shared_ptr<Gang> Teams::take_oldest(int worker) {
  const std::lock_guard lock(lock_);
  Place& place = places_[worker];
  if (place.gangs.empty()) return nullptr;
  std::shared_ptr<Gang> gang = std::move(place.gangs.front());
  place.gangs.pop_front();
  place.is_called.store(!place.gangs.empty(), std::memory_order_relaxed);
  return gang;
}

double Teams::join(Gang& gang, int worker, bool is_traced) {
  gang.assemble();
  const double start = trace::steady_seconds();
  const trace::Name name = name_of(gang.task);
  const std::vector<Index> key(name.key.begin(), name.key.end());
  trace::Event event{trace::Kind::member, {name.label, key}, {}, trace::now(), 0, 0};
  if (gang.task.type->info->steps->parallelism == detail::Parallelism::spmd) {
    gang.run_body(worker);
  } else if (worker == gang.leader) {
    const std::span workers(engine_.placement().workers);
    const ForkedThreads threads(workers.subspan(gang.group.first, gang.group.size),
                                worker - gang.group.first, gang.group.size == engine_.threads());
    gang.run_body(worker);
  }
  gang.disband();
  event.end = trace::now();
  if (is_traced) engine_.recorder()->worker(worker).add(event);
  const std::lock_guard lock(lock_);
  if (places_[worker].gangs.empty()) places_[worker].free_at = 0;
  return trace::steady_seconds() - start;
}

void Teams::run(detail::Task& task, int worker) {
  const model::Work work = work_of(task);
  const std::shared_ptr<Gang> own = call(task, work, worker);
  if (own->group.size > 1) engine_.notifier().much_work_added();
  double seconds = 0;
  for (std::shared_ptr<Gang> oldest; oldest != own;) {
    oldest = take_oldest(worker);
    seconds = join(*oldest, worker, false);  // Our own task's slice covers it.
  }
  own->throw_if_failed();
  engine_.models().record(work, model::team_of(own->group.size), seconds);
}

void Teams::serve(int worker) {
  if (const auto gang = take_oldest(worker)) join(*gang, worker, engine_.recorder() != nullptr);
}

}  // namespace furl::core
