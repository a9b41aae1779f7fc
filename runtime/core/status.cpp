// What a rank says of itself: for FURL_STATS, and when SIGUSR1 asks what it is waiting for.
#include <fmt/format.h>

#include <cstdio>
#include <map>

#include "core/engine.hpp"
#include "core/frames.hpp"
#include "core/worker.hpp"

namespace furl::core {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t tasks_examined = 1000;
constexpr std::size_t tasks_named = 4;

void describe_waiting_tasks(Pool& pool, Lines& lines) {
  std::vector<WaitingTask> tasks = waiting_tasks(pool, tasks_examined);
  if (tasks.size() > tasks_named) tasks.resize(tasks_named);
  for (const WaitingTask& waiting : tasks) {
    const std::optional<Input> input = missing_input(pool.graph, waiting);
    if (!input) continue;
    lines.push_back(
        fmt::format("  {}:{}: {} of rank {}", pool.graph.info->file, input->edge.line,
                    waiting_text(pool.graph, waiting.task, input->edge, input->producer.key),
                    owner_of(pool.graph, input->producer).value_or(-1)));
  }
}

void describe(Pool& pool, Lines& lines) {
  if (pool.purpose != Pool::Purpose::graph) {
    return lines.push_back("waits for the other ranks while " + pool.signature);
  }
  const std::string of_all =
      pool.is_open_ended() ? std::string() : fmt::format(" of its {}", pool.expected);
  const char* const state = pool.has_failed() ? ", and has failed"
                            : pool.is_idle()  ? ", and waits for the other ranks"
                                              : "";
  lines.push_back(fmt::format("is {}: it has done {}{} tasks{}", pool.signature, pool.tasks_done(),
                              of_all, state));
  if (pool.feeder == nullptr) describe_waiting_tasks(pool, lines);
}

void describe(const std::vector<const Worker*>& workers, Lines& lines) {
  std::map<std::string, int> busy;
  for (const Worker* const worker : workers) {
    if (const detail::ClassInfo* const type = worker->running_class()) ++busy[type->name];
  }
  for (const auto& [name, count] : busy) {
    lines.push_back(fmt::format("has {} worker(s) in tasks of {}", count, name));
  }
}

std::string list_workers(const Placement& placement) {
  std::string text;
  for (const Processors& processors : placement.workers) {
    text += fmt::format(" {{{}}}", fmt::join(processors, ","));
  }
  return text;
}

std::string statistics_text(int rank, const Statistics& done, bool has_gpus) {
  std::string text = fmt::format(
      "furl: rank {} ran {} tasks and {} nested ones, made {} hidden copies, sent {} tiles "
      "({} bytes)\n",
      rank, done.tasks, done.nested_tasks, done.hidden_copies, done.tiles_sent, done.bytes_sent);
  if (!has_gpus) return text;
  return text +
         fmt::format(
             "furl: rank {} ran {} tasks on GPUs, and moved {} tiles to them, {} from them and {} "
             "between them\n",
             rank, done.gpu_tasks, done.tiles_to_gpus, done.tiles_from_gpus,
             done.tiles_between_gpus);
}

}  // namespace

void Engine::print_placement() const {
  fmt::print(stderr, "furl: rank {} has its workers on processors{}\n", rank_,
             list_workers(placement_));
}

void Engine::print_statistics() const {
  fmt::print(stderr, "{}{}", statistics_text(rank_, statistics(), devices_ != nullptr),
             tracer_->summary());
}

// The lock keeps the pools, and with them their classes, from ending.
void Engine::print_status() const {
  Lines lines;
  const std::optional<std::string> error = error_of([&] {
    const std::lock_guard lock(lock_);
    for (Pool* const pool : running_) describe(*pool, lines);
    for (Pool* const meeting : meetings_) describe(*meeting, lines);
    if (!running_.empty()) describe(workers_, lines);
  });
  if (error) lines.push_back("cannot tell more: " + *error);
  if (lines.empty()) lines.emplace_back("runs no graph, and waits for nothing of Furl's");
  std::string text;
  for (const std::string& line : lines) text += fmt::format("furl: rank {} {}\n", rank_, line);
  std::fputs(text.c_str(), stderr);
}

}  // namespace furl::core
