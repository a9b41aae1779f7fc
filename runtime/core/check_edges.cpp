#include "core/check_edges.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace furl::core::check {
namespace {

constexpr std::size_t most_edges = 100'000'000;

Input input_from(Id producer, int flow, int producer_flow) {
  return {producer, static_cast<std::uint16_t>(flow), static_cast<std::uint16_t>(producer_flow)};
}

std::string times(Index count) {
  return count == 1 ? "once" : count == 2 ? "twice" : fmt::format("{} times", count);
}

}  // namespace

Edges::Edges(const Tasks& tasks) : tasks_(tasks) {
  firsts_.reserve(tasks.size() + 1);
  firsts_.push_back(0);
  for (Id task = 0; task < tasks.size(); ++task) read_inputs(task);
  is_sent_.resize(inputs_.size());
  for (Id task = 0; task < tasks.size(); ++task) {
    tasks.ask(task, Question::outputs, {.edge = [&](const Edge& edge, KeyTable::Key key) {
                match_output(task, edge, key);
              }});
  }
  for (Id task = 0; task < tasks.size(); ++task) {
    for (Id i = firsts_[task]; i < firsts_[task + 1]; ++i) {
      if (!is_sent_[i]) refuse_unsent(task, inputs_[i]);
    }
  }
}

void Edges::read_inputs(Id task) {
  const detail::ClassInfo& info = tasks_.info(task);
  has_input_.assign(info.flows.size(), false);
  const auto add = [&](const Edge& edge, KeyTable::Key key) {
    const Id producer = tasks_.find({edge.peer_class, key});
    if (producer == none) {
      throw Fault{edge.line,
                  waiting_text(tasks_.graph, tasks_[task], edge, key) + ", which does not exist"};
    }
    has_input_[edge.flow] = true;
    limit(inputs_.size() + 1, most_edges, "edges");
    inputs_.push_back(input_from(producer, edge.flow, edge.peer_flow));
  };
  tasks_.ask(task, Question::inputs,
             {.edge = add,
              .element = [&](const Use& use) { has_input_[use.flow] = true; },
              .made = [&](int flow, bool /*is_new*/,
                          const detail::Extent& /*extent*/) { has_input_[flow] = true; }});
  for (int flow = 0; flow < info.data_flows; ++flow) {
    if (has_input_[flow]) continue;
    throw Fault{info.flows[flow].line, fmt::format("no input of flow {} applies to {}",
                                                   info.flows[flow].name, tasks_.name(task))};
  }
  std::sort(inputs_.begin() + firsts_.back(), inputs_.end());
  firsts_.push_back(static_cast<Id>(inputs_.size()));
}

void Edges::match_output(Id task, const Edge& output, KeyTable::Key target_key) {
  const Id target = tasks_.find({output.peer_class, target_key});
  if (target == none) return;
  const auto awaited =
      std::ranges::equal_range(inputs(target), input_from(task, output.peer_flow, output.flow));
  const auto unsent = std::ranges::partition_point(
      awaited, [&](const Input& input) { return is_sent_[&input - inputs_.data()]; });
  if (unsent == awaited.end()) refuse_output(task, output, target, std::ssize(awaited));
  is_sent_[&*unsent - inputs_.data()] = true;
}

Edge Edges::edge_of(Id task, const Input& input) const {
  Edge found{input.flow, tasks_.info(task).flows[input.flow].line, tasks_.class_of(input.producer),
             input.producer_flow};
  for_each_input(tasks_.graph, tasks_[task], [&](const Edge& edge, KeyTable::Key key) {
    const Id producer = tasks_.find({edge.peer_class, key});
    if (input_from(producer, edge.flow, edge.peer_flow) == input) found = edge;
  });
  return found;
}

void Edges::refuse_output(Id task, const Edge& output, Id target, Index awaited) const {
  const std::string sending =
      fmt::format("{} sends flow {} to flow {} of {}", tasks_.name(task),
                  tasks_.info(task).flows[output.flow].name,
                  tasks_.info(target).flows[output.peer_flow].name, tasks_.name(target));
  if (awaited == 0) {
    throw Fault{output.line, sending + ", " + what_it_awaits(target, output.peer_flow, task)};
  }
  const Edge input = edge_of(target, input_from(task, output.peer_flow, output.flow));
  throw Fault{output.line, fmt::format("{} more than {}, and line {} waits for it only {}", sending,
                                       times(awaited), input.line, times(awaited))};
}

std::string Edges::what_it_awaits(Id task, int flow, Id sender) const {
  const detail::ClassInfo& info = tasks_.info(task);
  std::string text = fmt::format("which on line {} does not wait for it", info.flows[flow].line);
  const bool gathers = flow >= info.data_flows || info.flows[flow].reduces;
  const auto instead = [&](const Edge& edge, KeyTable::Key key) {
    const TaskView producer{edge.peer_class, key};
    // Of the many inputs that a gather may have, only one from the sender explains anything.
    if (edge.flow != flow || (gathers && tasks_.find(producer) != sender)) return;
    text = fmt::format("which on line {} waits for flow {} of {} instead", edge.line,
                       tasks_.graph.info->classes[edge.peer_class].flows[edge.peer_flow].name,
                       task_name(tasks_.graph, producer));
  };
  const auto element = [&](const Use& use) {
    if (use.flow != flow || gathers) return;
    text = fmt::format("which on line {} takes {}({}) instead", use.line, use.name,
                       fmt::join(use.indices, ", "));
  };
  tasks_.ask(task, Question::inputs, {.edge = instead, .element = element});
  return text;
}

void Edges::refuse_unsent(Id task, const Input& input) const {
  const Edge edge = edge_of(task, input);
  const auto awaited = std::ranges::equal_range(inputs(task), input);
  const bool is_ever_sent = &awaited.front() != &input;
  throw Fault{
      edge.line,
      fmt::format(
          "{}, {}{}", waiting_text(tasks_.graph, tasks_[task], edge, tasks_[input.producer].key),
          unsent_text(tasks_.graph, edge), is_ever_sent ? " " + times(std::ssize(awaited)) : "")};
}

}  // namespace furl::core::check
