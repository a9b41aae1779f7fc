// The statements that together say that a graph is right.
#pragma once

#include <string>
#include <vector>

#include "proof/channel.hpp"
#include "proof/plain_graph.hpp"
#include "syntax/diagnostics.hpp"

namespace furl::compiler {

struct Claim {
  enum class Kind {
    distinct_tasks,   ///< The definitions of `flow`'s class give no task twice.
    input,            ///< Some input of `flow` applies to every task.
    edges,            ///< What `channel` sends is just what it awaits.
    no_cycle,         ///< As far as `channels` go.
    no_race,          ///< On typed data.
    no_untyped_race,  ///< On PaRSEC's.
  };

  Kind kind = Kind::edges;
  FlowId flow{};
  const Channel* channel = nullptr;
  std::vector<const Channel*> channels{};
  Reads reads{};
  std::string text{};
  /// Not so for a race on untyped data, or in a graph that need not run all its tasks.
  bool is_binding = true;

  /// Such a claim is about the whole graph, and makes sense only once its edges are right.
  [[nodiscard]] bool is_about_order() const { return kind >= Kind::no_cycle; }
};

/// How a claim fails at certain sizes, which `message` leaves out.
struct Fault {
  Location location;
  std::string message;
  std::vector<Diagnostic> notes{};

  void add_note(const Location& at, std::string text) {
    notes.push_back({Severity::note, at, std::move(text)});
  }
};

/// Says nothing, but has every channel and all that the tasks and edges depend on.
Claim whole_graph(const PlainGraph& graph, const std::vector<Channel>& channels);

/// They borrow `channels`, which are the graph's.
std::vector<Claim> claims_of(const PlainGraph& graph, const std::vector<Channel>& channels);

}  // namespace furl::compiler
