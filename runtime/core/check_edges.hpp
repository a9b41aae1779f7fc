// The edges of a checked graph, whose two ends agree.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/check_tasks.hpp"

namespace furl::core::check {

/// An edge, at the task that waits for it. Its line is looked up again if a message needs it.
struct Input {
  Id producer;
  std::uint16_t flow;
  std::uint16_t producer_flow;

  auto operator<=>(const Input&) const = default;
};

class Edges {
 public:
  /// Throws a Fault unless each data flow has an input, and each edge is sent exactly as often as
  /// it is awaited.
  explicit Edges(const Tasks& tasks);

  [[nodiscard]] std::span<const Input> inputs(Id task) const {
    return {inputs_.data() + firsts_[task], inputs_.data() + firsts_[task + 1]};
  }
  /// As it is written.
  [[nodiscard]] Edge edge_of(Id task, const Input& input) const;

 private:
  void read_inputs(Id task);
  void match_output(Id task, const Edge& output, KeyTable::Key target_key);
  [[noreturn]] void refuse_output(Id task, const Edge& output, Id target, Index awaited) const;
  [[nodiscard]] std::string what_it_awaits(Id task, int flow, Id sender) const;
  [[noreturn]] void refuse_unsent(Id task, const Input& input) const;

  const Tasks& tasks_;
  std::vector<Input> inputs_;  ///< Sorted within each task.
  std::vector<Id> firsts_;
  std::vector<bool> is_sent_;    ///< Beside inputs_. Of equal inputs, the first are marked first.
  std::vector<bool> has_input_;  ///< Scratch, by flow.
};

}  // namespace furl::core::check
