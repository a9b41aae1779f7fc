#include "core/check_races.hpp"

#include <fmt/format.h>

#include <furl/error.hpp>

#include "core/check_elements.hpp"
#include "core/check_history.hpp"
#include "core/check_versions.hpp"

namespace furl::core::check {
namespace {

using Access = History::Access;

constexpr std::size_t most_slots = 200'000'000;

struct Traits {
  Region region = Region::whole;
  bool is_untyped = false;
  bool writes = false;
  bool writes_in_place = false;
  bool reduces = false;

  [[nodiscard]] bool borrows() const { return writes && !reduces; }
};

// By class and data flow.
std::vector<std::vector<Traits>> traits_of(const detail::Graph& graph) {
  std::vector<std::vector<Traits>> all;
  for (int type = 0; type < std::ssize(graph.info->classes); ++type) {
    const detail::ClassInfo& info = graph.info->classes[type];
    std::vector<Traits>& flows = all.emplace_back();
    for (const detail::FlowInfo& flow : info.flows.first(info.data_flows)) {
      flows.push_back({.writes = flow.writes,
                       .writes_in_place = flow.writes && flow.in_place,
                       .reduces = flow.reduces});
    }
    const auto note = [&](int flow, Region region, bool is_untyped) {
      flows[flow].region = region;
      flows[flow].is_untyped = is_untyped;
    };
    ask(graph, {type, {}}, Question::flows, {.flow = note});
  }
  return all;
}

template <typename Predicate>
bool any_flow(const std::vector<std::vector<Traits>>& classes, Predicate holds) {
  return std::ranges::any_of(classes,
                             [&](const auto& flows) { return std::ranges::any_of(flows, holds); });
}

bool has_region(const Traits& flow) { return flow.region != Region::whole; }

std::string name_of(const Use& use) {
  return fmt::format("{}({})", use.name, fmt::join(use.indices, ", "));
}

// Two uses that need a path between them.
struct Conflict {
  Access first;
  Access second;
  Id element;  // `none` for data that one of them writes in place.
  bool first_writes;
  Id since = second.task;  // A reduction may read an operand as soon as this task has sent it.
};

class RaceFinder {
 public:
  RaceFinder(const Tasks& tasks, const Edges& edges, Order& order, int rank)
      : tasks_(tasks), edges_(edges), order_(order), rank_(rank), firsts_(tasks.size()) {
    std::size_t slots = 0;
    for (Id task = 0; task < tasks.size(); ++task) {
      firsts_[task] = static_cast<Id>(slots);
      limit(slots += tasks.info(task).data_flows, most_slots, "flows in all its tasks");
    }
    origins_.assign(slots, none);
    if (any_flow(traits_, &Traits::writes_in_place)) held_.assign(slots, none);
  }

  std::optional<Race> run() {
    for (const Id task : order_.sorted()) visit(task);
    const auto race = settle(typed_, false);
    return race ? race : settle(untyped_, true);
  }

 private:
  [[nodiscard]] const Traits& traits(Access access) const {
    return traits_[tasks_.class_of(access.task)][access.flow];
  }
  [[nodiscard]] Id slot(Access access) const { return firsts_[access.task] + access.flow; }
  [[nodiscard]] bool follows_versions() const { return !held_.empty(); }

  void visit(Id task) {
    const int data_flows = tasks_.info(task).data_flows;
    if (data_flows == 0) return;
    if (follows_versions()) reduce(task);
    for (const Input& input : edges_.inputs(task)) {
      if (input.flow >= data_flows) continue;
      const Access access{task, input.flow};
      const Id source = slot({input.producer, input.producer_flow});
      origins_[slot(access)] = origins_[source];
      if (follows_versions() && !traits(access).reduces) hold(access, held_[source]);
    }
    const auto make = [&](int flow, bool is_new, const detail::Extent& /*extent*/) {
      if (is_new && follows_versions()) held_[slot({task, flow})] = versions_.fresh();
    };
    tasks_.ask(task, Question::inputs,
               {.element = [&](const Use& use) { take(task, use); }, .made = make});
    tasks_.ask(task, Question::outputs, {.element = [&](const Use& use) { store(task, use); }});
  }

  // The task's reductions read what is sent to them, and each makes a tile of its own.
  void reduce(Id task) {
    const int data_flows = tasks_.info(task).data_flows;
    for (const Input& input : edges_.inputs(task)) {
      const Access access{task, input.flow};
      if (input.flow >= data_flows || !traits(access).reduces) continue;
      read_operand(access, held_[slot({input.producer, input.producer_flow})], input.producer);
    }
    for (int flow = 0; flow < data_flows; ++flow) {
      if (traits({task, flow}).reduces) held_[slot({task, flow})] = versions_.fresh();
    }
  }

  void read_operand(Access access, Id version, Id since) {
    if (version == none) return;
    version_uses_.add(version, access, false, Region::whole, [&](Access first, bool wrote) {
      require({first, access, none, wrote, since});
    });
  }

  [[nodiscard]] int owner_of(Id task, const Use& use) const {
    try {
      return use.rank_of(use);
    } catch (const Error& error) {
      throw Fault{use.line, fmt::format("{} uses {} in flow {}, but {}", tasks_.name(task),
                                        name_of(use), flow_name({task, use.flow}), error.what())};
    }
  }

  void take(Id task, const Use& use) {
    const Access access{task, use.flow};
    const int owner = owner_of(task, use);
    if (owner != tasks_.owner(task)) {
      throw Fault{use.line, fmt::format("{} runs on rank {}, but its flow {} takes {}, which lives "
                                        "on rank {}",
                                        tasks_.name(task), tasks_.owner(task), flow_name(access),
                                        name_of(use), owner)};
    }
    const Id element = elements_.number(use, owner == rank_);
    const bool writes = traits(access).borrows();
    use_element(access, element, writes);
    if (!follows_versions()) return;
    const Id version = versions_.take(element, writes);
    traits(access).reduces ? read_operand(access, version, task) : hold(access, version);
  }

  void store(Id task, const Use& use) {
    const Access access{task, use.flow};
    const Id element = elements_.number(use, owner_of(task, use) == rank_);
    use_element(access, element, true);
    if (follows_versions()) versions_.store(element, held_[slot(access)]);
  }

  void use_element(Access access, Id element, bool writes) {
    Id& origin = origins_[slot(access)];
    element_uses_.add(element, access, writes, traits(access).region,
                      [&](Access first, bool wrote) {
                        if (first.task != origin) require({first, access, element, wrote});
                      });
    if (origin == none) origin = access.task;
  }

  void hold(Access access, Id version) {
    if (version == none) return;
    const Traits& flow = traits(access);
    version_uses_.add(version, access, flow.writes_in_place, flow.region,
                      [&](Access first, bool wrote) {
                        require({first, access, none, wrote});
                      });
    held_[slot(access)] =
        flow.writes && !flow.writes_in_place ? versions_.rewrite(version) : version;
  }

  void require(const Conflict& conflict) {
    if (order_.is_plainly_before(conflict.first.task, conflict.since)) return;
    const bool is_untyped = traits(conflict.first).is_untyped || traits(conflict.second).is_untyped;
    (is_untyped ? untyped_ : typed_).push_back(conflict);
  }

  std::optional<Race> settle(const std::vector<Conflict>& conflicts, bool is_untyped) {
    std::vector<Order::Query> queries;
    queries.reserve(conflicts.size());
    for (const Conflict& conflict : conflicts) {
      queries.push_back({conflict.first.task, conflict.since, conflict.first_writes});
    }
    const auto found = order_.find_unordered(queries);
    if (!found) return std::nullopt;
    const Conflict& conflict = conflicts[*found];
    const bool in_place = conflict.element == none;
    const Deed first =
        in_place ? sharing(conflict.first) : naming(conflict.first, conflict.element);
    const Deed second =
        in_place ? sharing(conflict.second) : naming(conflict.second, conflict.element);
    return Race{
        {first.line, fmt::format("a race{}: {} and {}, with no path of edges between them",
                                 in_place ? " on shared data" : "", first.text, second.text)},
        is_untyped,
        first.rank};
  }

  // One side of a race, in words.
  struct Deed {
    int line = 0;
    int rank = 0;
    std::string text;
  };

  [[nodiscard]] const char* flow_name(Access access) const {
    return tasks_.info(access.task).flows[access.flow].name;
  }

  [[nodiscard]] Deed deed(Access access, const std::string& does, int line, int rank) const {
    return {line, rank,
            fmt::format("{} {} (flow {}, line {})", tasks_.name(access.task), does,
                        flow_name(access), line)};
  }

  [[nodiscard]] Deed sharing(Access access) const {
    const bool is_operand = traits(access).reduces;
    const char* const reads = is_operand ? "reads it, or reduces it once it is sent" : "reads it";
    return deed(access, traits(access).writes_in_place ? "writes it in place" : reads,
                tasks_.info(access.task).flows[access.flow].line, tasks_.owner(access.task));
  }

  Deed naming(Access access, Id element) {
    Deed found;
    for (const Question question : {Question::inputs, Question::outputs}) {
      const bool writes = question == Question::outputs || traits(access).borrows();
      const auto note = [&](const Use& use) {
        const int owner = use.rank_of(use);
        if (use.flow != access.flow || elements_.number(use, owner == rank_) != element) return;
        found = deed(access, (writes ? "writes " : "reads ") + name_of(use), use.line, owner);
      };
      tasks_.ask(access.task, question, {.element = note});
    }
    return found;
  }

  const Tasks& tasks_;
  const Edges& edges_;
  Order& order_;
  const int rank_;
  const std::vector<std::vector<Traits>> traits_ = traits_of(tasks_.graph);

  // A slot is one data flow of one task.
  std::vector<Id> firsts_;
  // The task whence the data came to the slot. It spares a search along every chain of updates.
  std::vector<Id> origins_;
  std::vector<Id> held_;  // The slot's version. Empty unless some flow writes in place.

  Elements elements_;
  Versions versions_;
  History element_uses_{any_flow(traits_, has_region)};
  History version_uses_{any_flow(traits_, has_region)};
  std::vector<Conflict> typed_;  // Both have those for which no path was plain.
  std::vector<Conflict> untyped_;
};

}  // namespace

std::optional<Race> find_race(const Tasks& tasks, const Edges& edges, Order& order, int rank) {
  return RaceFinder(tasks, edges, order, rank).run();
}

}  // namespace furl::core::check
