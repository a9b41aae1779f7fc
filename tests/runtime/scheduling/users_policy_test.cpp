// A program's own policy, right or wrong, and its own cost functions.
#include <deque>
#include <stdexcept>

#include <furl/policy.hpp>

#include "costly.jdf.hpp"
#include "each.jdf.hpp"
#include "runtime/scheduling/support.hpp"

namespace {

using furl::ReadyTask;

enum class Fault { none, throws, withholds, repeats, only_last_worker };

class Queue final : public furl::Policy {
 public:
  static inline Fault fault = Fault::none;
  static inline std::vector<std::pair<std::string, double>> seen;

  explicit Queue(const furl::Workers& workers) : last_worker_(workers.count() - 1) {}

  void push(ReadyTask& task, int /*origin*/) override {
    if (fault == Fault::throws) throw std::runtime_error("no room");
    seen.emplace_back(task.kernel(), task.seconds_on(0));
    tasks_.push_back(&task);
  }

  ReadyTask* pop(int worker) override {
    if (tasks_.empty() || fault == Fault::withholds) return nullptr;
    if (fault == Fault::only_last_worker && worker != last_worker_) return nullptr;
    ReadyTask* const task = tasks_.front();
    if (fault != Fault::repeats) tasks_.pop_front();
    return task;
  }

 private:
  int last_worker_;
  std::deque<ReadyTask*> tasks_;
};

furl::Settings with_queue(Fault fault) {
  [[maybe_unused]] static const bool added = [] {
    furl::add_policy("queue",
                     [](const furl::Workers& all) { return std::make_unique<Queue>(all); });
    return true;
  }();
  Queue::fault = fault;
  Queue::seen.clear();
  return {.threads = 3, .scheduler = "queue"};
}

}  // namespace

TEST_CASE("a policy sees a task's kernel and its cost function") {
  const Scratch scratch;
  Context context(with_queue(Fault::none));
  furl::Vector<double> value(context, 1);
  context.run(costly_graph(value, 2, [](Index k) { return 0.5 + static_cast<double>(k); }));
  CHECK(Queue::seen == decltype(Queue::seen){{"hop", 0.5}, {"hop", 1.5}});
  const auto throws = [](Index) -> double { throw std::runtime_error("no price"); };
  CHECK_THROWS_WITH(context.run(costly_graph(value, 2, throws)),
                    Contains("step(0) failed") && Contains("no price"));
  CHECK_THROWS_WITH(furl::add_policy("queue", {}), Contains("already"));
  CHECK_THROWS_WITH(Context({.scheduler = "cue"}), Contains("multiprio, queue"));
}

TEST_CASE("a worker that has parked is woken for the task that only it gets") {
  const Scratch scratch;
  Context context(with_queue(Fault::only_last_worker));
  furl::Vector<long> place(context, 1);
  for (int run = 0; run < 5; ++run) {
    std::this_thread::sleep_for(3ms);
    context.run(each_graph(place, 3, ignore));
  }
  CHECK(context.statistics().tasks == 15);
}

TEST_CASE("a policy's fault fails the graph on every rank, and the next graph works", "[ranks]") {
  const Scratch scratch;
  const auto [fault, reason] = GENERATE(table<Fault, std::string>({
      {Fault::throws, "no room"},
      {Fault::withholds, "from workers that are all idle"},
      {Fault::repeats, "a task that it does not hold"},
  }));
  Context context(with_queue(fault));
  furl::Vector<long> places(context, context.ranks());
  CHECK_THROWS_WITH(context.run(each_graph(places, 1000, ignore)),
                    Contains("the policy 'queue' is at fault") && Contains(reason));
  Queue::fault = Fault::none;
  context.run(each_graph(places, 1000, ignore));
}
