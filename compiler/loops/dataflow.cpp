#include "loops/dataflow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/expression.hpp"
#include "loops/definitions.hpp"

namespace furl::compiler::loops {
namespace {

class FlowFinder {
 public:
  FlowFinder(std::vector<Statement> statements, NestModel& model)
      : model_(model), found_{std::move(statements), {}} {
    for (int i = 0; i < std::ssize(found_.statements); ++i) {
      const Statement& statement = found_.statements[i];
      depth_ = std::max(depth_, statement.variables.size());
      for (int use = 0; use < std::ssize(statement.uses); ++use) {
        uses_[statement.uses[use].collection].push_back({i, use});
      }
    }
  }

  Dataflow run() {
    for (const auto& collection : uses_) {
      const std::vector<UseId>& uses = collection.second;
      for (const UseId id : uses) {
        if (at(id).is_written) at(id).returns = tasks_of(id);
      }
      for (const UseId id : uses) attempt(model_, at(id).location, [&] { find_sources(id, uses); });
      attempt(model_, at(uses[0]).location, [&] { add_readers(uses); });
    }
    return std::move(found_);
  }

 private:
  Use& at(UseId id) { return found_.statements[id.statement].uses[id.use]; }
  isl::set tasks_of(UseId id) { return found_.statements[id.statement].tasks; }

  /// The order of the sequential program, in which a call reads before it writes.
  isl::map times(UseId id, bool writes) {
    const Statement& statement = found_.statements[id.statement];
    std::vector<Expr> time;
    for (const Nest::Level& level : statement.call->levels) {
      if (!level.is_loop()) continue;
      const Expr counter = name_in(Scope::local, level.variable);
      time.push_back(number(level.place));
      time.push_back(level.step > 0 ? counter : node(Expr::Kind::negate, {counter}));
    }
    time.push_back(number(statement.call->place));
    time.resize(2 * depth_ + 1, number(0));
    time.push_back(number(writes ? 1 : 0));
    const isl::set all = isl::set::universe(statement.tasks.space());
    return model_.values(all, statement.variables, time, "time");
  }

  void find_sources(UseId sink, const std::vector<UseId>& uses) {
    std::map<std::string, UseId> writers;
    isl::union_map writes = isl::union_map::empty(at(sink).tiles.ctx());
    isl::union_map schedule = times(sink, false);
    for (const UseId id : uses) {
      if (!at(id).is_written) continue;
      const std::string tuple = fmt::format("write{:04}_{}", id.statement, id.use);
      writers.emplace(tuple, id);
      writes = writes.unite(at(id).tiles.set_domain_tuple(tuple));
      schedule = schedule.unite(times(id, true).set_domain_tuple(tuple));
    }
    const isl::union_flow flow = isl::union_access_info(at(sink).tiles)
                                     .set_must_source(writes)
                                     .set_schedule_map(schedule)
                                     .compute_flow();
    at(sink).takes = flow.must_no_source().domain().extract_set(tasks_of(sink).space()).coalesce();
    std::map<std::string, isl::map> edges;  // isl's own order of them is arbitrary.
    flow.must_dependence().foreach_map(
        [&](const isl::map& part) { edges.emplace(part.domain_tuple_id().name(), part); });
    for (const auto& [tuple, part] : edges) {
      const UseId source = writers.at(tuple);
      add_link(source, sink, part.set_domain_tuple(at(source).tiles.domain_tuple_id()));
    }
  }

  void add_link(UseId from, UseId to, const isl::map& edges) {
    if (edges.is_empty()) return;
    found_.links.push_back({from, to, edges.reverse().coalesce()});
    if (at(to).is_written) at(from).returns = at(from).returns.subtract(edges.domain()).coalesce();
  }

  /// A task can take a tile from its collection only on the tile's rank, and only if no other task
  /// does. The rest come through a class that takes each of them once.
  void add_readers(const std::vector<UseId>& uses) {
    const Use& any = at(uses[0]);
    isl::set shared = isl::set::empty(any.tiles.space().range());
    isl::set written = shared;
    for (const UseId id : uses) {
      const bool is_home = found_.statements[id.statement].home == id.use;
      if (!is_home) shared = shared.unite(at(id).takes.apply(at(id).tiles));
      if (at(id).is_written) written = written.unite(at(id).tiles.range());
    }
    shared = shared.coalesce();
    if (shared.is_empty()) return;

    // Borrowing a tile spares its writer a copy, but counts as writing the collection.
    const bool borrows = model_.if_easy([&] { return shared.is_subset(written); }).value_or(false);
    const Statement whole = reader_of(any, shared, borrows);
    if (has_short_ranges(whole, model_)) return add_reader(whole, uses);
    std::vector<Statement> parts;
    isl::manage(isl_set_make_disjoint(isl_set_compute_divs(shared.copy())))
        .foreach_basic_set([&](const isl::basic_set& part) {
          if (!part.is_empty()) parts.push_back(reader_of(any, part, borrows));
        });
    for (const Statement& part : parts) add_reader(part, uses);
  }

  void add_reader(const Statement& reader, const std::vector<UseId>& uses) {
    const UseId sender{static_cast<int>(found_.statements.size()), 0};
    for (const UseId id : uses) {
      const isl::map sources =
          at(id).tiles.intersect_domain(at(id).takes).intersect_range(reader.tasks);
      if (sources.is_empty()) continue;
      found_.links.push_back({sender, id, sources.coalesce()});
      at(id).takes = at(id).takes.subtract(sources.domain()).coalesce();
    }
    found_.statements.push_back(reader);
  }

  static Statement reader_of(const Use& any, const isl::set& tiles, bool borrows) {
    const isl::set none = isl::set::empty(tiles.space());
    const Use use{any.collection, {}, borrows, "tile", any.location, tiles.identity(), tiles, none};
    return {nullptr, any.location, Names(any.indices.size()), tiles, {use}};
  }

  NestModel& model_;
  Dataflow found_;
  std::map<int, std::vector<UseId>> uses_;  // By collection.
  std::size_t depth_ = 0;
};

}  // namespace

Dataflow find_dataflow(std::vector<Statement> statements, NestModel& model) {
  return FlowFinder(std::move(statements), model).run();
}

}  // namespace furl::compiler::loops
