#include "sched/job.hpp"

#include <algorithm>
#include <bit>

#include "sched/dispatcher.hpp"

namespace furl::sched {
namespace {

// Policies divide by times.
constexpr double shortest_seconds = 1e-9;

}  // namespace

const Roster& Job::roster() const { return dispatcher_.roster(); }

// The graph's own formulas may throw, which is no fault of the policy that asked.
template <typename F>
void Job::guarded(F action) {
  try {
    action();
  } catch (...) {
    fail();
  }
}

Urgency Job::urgency() {
  if (!derived_) {
    derived_ = 0;
    if (std::ranges::any_of(graph_.info->classes, &detail::ClassInfo::has_priority)) {
      return {priority_, 0};
    }
    derived_ = info().order != nullptr
                   ? static_cast<double>(info().order(graph_.object.get(), task_.key.data()))
                   : out_degree(-1, std::nullopt);
  }
  return {priority_, *derived_};
}

const model::Prediction& Job::prediction_for(int worker) {
  const Seat& seat = roster().seats[worker];
  predictions_.resize(roster().architectures.size());
  model::Prediction& prediction = predictions_[seat.architecture];
  if (prediction.seconds == 0) {
    guarded([&] { prediction = predict(seat); });
    prediction.seconds = std::max(prediction.seconds, shortest_seconds);
  }
  return prediction;
}

// Data goes from one GPU to another through the host.
double Job::fetching_seconds(const Operand& operand, int memory) const {
  const std::vector<model::Bus>& buses = roster().buses;
  double seconds = memory == 0 ? 0 : buses[memory - 1].to_gpu.seconds_for(operand.bytes);
  if (!operand.on_host) {
    seconds += buses[std::countr_zero(operand.on_gpus)].from_gpu.seconds_for(operand.bytes);
  }
  return seconds;
}

double Job::fetching_seconds(int memory) {
  double seconds = 0;
  for (const Operand& operand : locate()) {
    if (operand.has_value() && !operand.is_in(memory)) seconds += fetching_seconds(operand, memory);
  }
  return seconds;
}

Locality Job::locality_on(int worker) {
  const int memory = roster().seats[worker].memory;
  Locality locality;
  for (const Operand& operand : locate()) {
    const auto bytes = static_cast<double>(operand.bytes);
    if (operand.is_in(memory)) {
      operand.writes ? locality.squared_written_bytes += bytes* bytes
                     : locality.read_bytes += bytes;
    } else if (operand.has_value()) {
      locality.missing_bytes += operand.bytes;
      if (dispatcher_.promised_.contains({operand.identity, memory})) continue;
      locality.transfer_seconds += fetching_seconds(operand, memory);
    }
  }
  return locality;
}

double Job::out_degree(int architecture, std::optional<Unit> unit) {
  if (graph_.info->is_open_ended) return 0;  // Its guards may read what the body has yet to make.
  const auto counts = [&](int other) { return !unit || suits(graph_.info->classes[other], *unit); };
  double degree = 0;
  guarded([&] { degree = dispatcher_.out_degrees_.of(graph_, task_, architecture, counts); });
  return degree;
}

double Job::nod_on(int worker) {
  const Seat& seat = roster().seats[worker];
  return out_degree(seat.architecture, seat.unit);
}

void Job::promise_to(int worker) {
  withdraw_promises();
  for (const Operand& operand : locate()) {
    ++dispatcher_
          .promised_[promises_.emplace_back(operand.identity, roster().seats[worker].memory)];
  }
}

void Job::withdraw_promises() {
  for (const auto& promise : std::exchange(promises_, {})) {
    if (--dispatcher_.promised_[promise] == 0) dispatcher_.promised_.erase(promise);
  }
}

}  // namespace furl::sched
