#include "proof/races.hpp"

#include <fmt/core.h>

#include <deque>

#include "analysis/reductions.hpp"
#include "analysis/tree.hpp"

namespace furl::compiler {
namespace {

struct Use {
  int task = 0;
  const Flow* flow = nullptr;
  Location location;
  bool writes = false;
  int since = task;  // An operand of a reduction may be read as soon as this task has sent it.
};

/// The uses of one piece of data that a later use has to be ordered after. They arrive in an order
/// in which the tasks could run, so earlier ones are behind these already.
class History {
 public:
  /// Records `use`, and gives an earlier one that races with it.
  std::optional<Use> add(const Use& use, const TaskOrder& order, Evaluator& budget) {
    const std::string region = region_of(*use.flow);
    for (const std::string_view half : {"upper", "lower"}) {
      if (region != "whole" && region != half) continue;
      std::vector<Use>& recent = half == "upper" ? upper_ : lower_;
      for (const Use& earlier : recent) {
        if (!use.writes && !earlier.writes) break;  // Only the first can be a write.
        if (!order.leads(earlier.task, use.since, budget)) return earlier;
      }
      if (use.writes) recent.clear();
      recent.push_back(use);
    }
    return std::nullopt;
  }

 private:
  std::vector<Use> upper_;
  std::vector<Use> lower_;
};

/// The memory that flows hand on. Holders protect it from every writer but one that is in place.
struct Buffer {
  History history{};
  bool is_const = false;
};

struct Element {
  History history;  // Of the flows that name it.
  Buffer* buffer = nullptr;
};

class RaceFinder {
 public:
  RaceFinder(Unrolled& graph, const TaskOrder& order, const Sharing& sharing)
      : graph_(graph), order_(order), sharing_(sharing) {}

  std::optional<Fault> find() {
    for (const int task : order_.sorted()) {
      for (const Edge& edge : order_.edges_into(task)) receive(edge);
      use_elements(task, true);
      use_flows(task);
      use_elements(task, false);
      if (fault_) break;
    }
    return fault_;
  }

 private:
  Buffer* new_buffer(bool is_const = false) {
    return &all_buffers_.emplace_back(Buffer{.is_const = is_const});
  }

  void receive(const Edge& edge) {
    if (!sharing_.hands_on(*edge.channel)) return;
    Buffer* const sent = buffers_[{edge.from, edge.channel->from.flow}];
    const Flow& flow = flow_at(graph_.program(), edge.channel->to);
    if (!reduces(flow)) {
      buffers_[{edge.to, edge.channel->to.flow}] = sent;
    } else if (sent != nullptr) {
      use_buffer(*sent, {edge.to, &flow, flow.name.location, false, edge.from});
    }
  }

  void use_buffer(Buffer& buffer, const Use& use) {
    if (const std::optional<Use> earlier = buffer.history.add(use, order_, graph_.formulas())) {
      report(*earlier, use, "a tile in place");
    }
  }

  void use_elements(int task, bool inputs) {
    const Task& user = graph_.tasks()[task];
    for (const Branch& branch : sharing_.element_uses()) {
      if (branch.owner.task_class != user.task_class) continue;
      if (branch.dependency->is_input != inputs) continue;
      for (const Key& key : graph_.formulas().targets(user, branch)) use_element(task, branch, key);
    }
  }

  void use_element(int task, const Branch& branch, const Key& key) {
    const Global& collection = graph_.program().globals[branch.endpoint->target];
    Element& element = elements_[{branch.endpoint->target, key}];
    if (element.buffer == nullptr)
      element.buffer = new_buffer(sharing_.is_const(branch.endpoint->target));
    Buffer*& held = buffers_[{task, branch.owner.flow}];
    if (branch.dependency->is_input && reduces(*branch.flow)) {
      use_buffer(*element.buffer, {task, branch.flow, branch.location()});
    } else if (branch.dependency->is_input) {
      held = element.buffer;
    } else if (held == element.buffer && branch.flow->in_place) {
      return;  // The data is where it belongs already.
    }
    const Use use{task, branch.flow, branch.location(), sharing_.writes_element(branch)};
    if (const std::optional<Use> earlier = element.history.add(use, order_, graph_.formulas())) {
      report(*earlier, use, call_text(collection.name.text, key));
    }
    const bool keeps_memory = branch.dependency->is_input && branch.flow->in_place;
    if (use.writes && !keeps_memory) element.buffer = new_buffer();
  }

  void use_flows(int task) {
    const std::vector<Flow>& flows =
        graph_.program().classes[graph_.tasks()[task].task_class].flows;
    for (int index = 0; index < std::ssize(flows); ++index) {
      const Flow& flow = flows[index];
      if (!sharing_.concerns(flow)) continue;
      Buffer*& buffer = buffers_[{task, index}];
      if (buffer == nullptr) buffer = new_buffer();
      const bool writes = sharing_.writes_in_place(flow) && !buffer->is_const;
      use_buffer(*buffer, {task, &flow, flow.name.location, writes});
      if (flow.access == Access::read_write && !flow.in_place) buffer = new_buffer();
    }
  }

  void report(const Use& earlier, const Use& later, const std::string& data) {
    if (fault_) return;
    const Use& writer = later.writes ? later : earlier;
    const Use& other = later.writes ? earlier : later;
    const auto name = [&](const Use& use) {
      return task_text(graph_.program(), graph_.tasks()[use.task]);
    };
    const char* const verb = other.writes ? "writes" : "reads";
    fault_ = {writer.location,
              fmt::format("{} writes {} while {} {} it: no path of edges orders them", name(writer),
                          data, name(other), verb)};
    fault_->add_note(other.location,
                     fmt::format("{} {} it here, as {}", name(other), verb, other.flow->name.text));
    if (other.since == other.task) return;
    fault_->add_note(other.location, "a reduction may read an operand as soon as it is sent");
  }

  Unrolled& graph_;
  const TaskOrder& order_;
  const Sharing& sharing_;
  std::deque<Buffer> all_buffers_;
  std::map<std::pair<int, int>, Buffer*> buffers_;  // by task and flow
  std::map<std::pair<int, Key>, Element> elements_;
  std::optional<Fault> fault_;
};

}  // namespace

std::optional<Fault> find_race(Unrolled& graph, const TaskOrder& order, const Sharing& sharing) {
  return RaceFinder(graph, order, sharing).find();
}

}  // namespace furl::compiler
