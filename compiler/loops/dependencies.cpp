#include "loops/dependencies.hpp"

#include <isl/constraint.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "loops/fresh_names.hpp"

namespace furl::compiler::loops {
namespace {

/// One of the inputs of a flow: from its collection, or by one formula from one other flow.
struct Source {
  isl::set receivers;
  Endpoint endpoint;
};

Endpoint task_of(const std::vector<TaskClass>& classes, UseId id, std::vector<Expr> arguments) {
  const TaskClass& task_class = classes[id.statement];
  Endpoint endpoint;
  endpoint.kind = Endpoint::Kind::task;
  endpoint.name = task_class.name;
  endpoint.flow = task_class.flows[id.use].name;
  endpoint.arguments = std::move(arguments);
  endpoint.arguments.resize(task_class.parameters.size(), number(1));  // For `once`.
  return endpoint;
}

/// Splits a function into parts with one formula each. isl has many more pieces than formulas.
std::vector<isl::map> by_formula(const isl::map& function) {
  std::vector<isl::map> candidates;
  function.as_pw_multi_aff().foreach_piece([&](const isl::set&, const isl::multi_aff& formula) {
    candidates.push_back(function.intersect(formula.as_map()));
  });
  // The widest go first, so that special cases which they cover need no input.
  const auto equalities = [](const isl::map& part) {
    const isl::basic_set hull = part.domain().affine_hull();
    return isl_basic_set_n_constraint(hull.get());
  };
  std::ranges::stable_sort(candidates, {}, equalities);
  std::vector<isl::map> parts;
  isl::map rest = function;
  for (const isl::map& candidate : candidates) {
    const isl::map part = rest.intersect(candidate).coalesce();
    if (part.is_empty()) continue;
    parts.insert(parts.begin(), part);
    rest = rest.subtract(part);
  }
  if (!rest.is_empty()) throw TooIntricate{};
  return parts;
}

std::vector<Source> sources_of(UseId id, const Nest& nest, const Dataflow& dataflow,
                               NestModel& model, const std::vector<TaskClass>& classes) {
  const Statement& statement = dataflow.statements[id.statement];
  const Use& use = statement.uses[id.use];
  std::vector<Source> sources;
  if (!use.takes.is_empty()) sources.push_back({use.takes, element_of(nest, use)});
  for (const Link& link : dataflow.links) {
    if (link.to != id) continue;
    const Statement& sender = dataflow.statements[link.from.statement];
    for (const isl::map& part : by_formula(link.sources)) {
      const isl::set receivers = part.domain().coalesce();
      // A reader's parameters are the tile's indices, which are plainest as the user wrote them.
      const std::vector<Expr> arguments =
          sender.call == nullptr
              ? use.indices
              : model.sweep(part, receivers, statement.variables, sender.variables).values;
      sources.insert(sender.call == nullptr ? sources.begin() : sources.end(),
                     {receivers, task_of(classes, link.from, arguments)});
    }
  }
  return sources;
}

/// The source to write next, and its guard. The first input whose guard holds is taken, so that
/// need only tell its receivers from the `rest`.
std::pair<std::size_t, Expr> next_input(const std::vector<Source>& sources, const isl::set& rest,
                                        const Statement& statement, NestModel& model) {
  constexpr std::size_t most_compared = 3;
  const auto guard = [&](std::size_t place, const isl::set& known) {
    return model.guard(sources[place].receivers, known, statement.variables).value();
  };
  std::optional<std::pair<std::size_t, Expr>> best;
  for (std::size_t i = 0; i < std::min(sources.size(), most_compared); ++i) {
    const std::optional<Expr> found = model.if_easy([&] { return guard(i, rest); });
    if (found && (!best || size_of(*found) < size_of(best->second))) best.emplace(i, *found);
  }
  return best ? *best : std::pair<std::size_t, Expr>(0, guard(0, statement.tasks));
}

std::vector<Dependency> inputs_from(std::vector<Source> sources, const Statement& statement,
                                    NestModel& model) {
  std::vector<Dependency> inputs;
  isl::set rest = statement.tasks;
  while (sources.size() > 1) {
    const auto [place, guard] = next_input(sources, rest, statement, model);
    const auto chosen = sources.begin() + static_cast<std::ptrdiff_t>(place);
    Dependency& input = inputs.emplace_back();
    input.guard = guard;
    input.endpoint = chosen->endpoint;
    rest = rest.subtract(chosen->receivers).coalesce();
    sources.erase(chosen);
  }
  if (!rest.is_equal(sources.at(0).receivers)) throw TooIntricate{};
  if (inputs.empty()) {
    inputs.emplace_back().endpoint = sources[0].endpoint;
  } else {
    inputs.back().otherwise = sources[0].endpoint;
  }
  for (Dependency& input : inputs) input.is_input = true;
  return inputs;
}

Dependency output_for(const infer::Sweep& sweep, const Names& indices, const Link& link,
                      const std::vector<TaskClass>& classes) {
  std::vector<Expr> arguments = sweep.values;
  BracketIndices brackets;
  bool is_filtered = false;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const auto needs_it = [&](const Expr& formula) { return mentions(formula, indices[i]); };
    const bool is_in_guard = std::ranges::any_of(sweep.conditions, needs_it);
    if (!is_in_guard && std::ranges::none_of(sweep.values, needs_it)) continue;
    is_filtered |= is_in_guard;
    brackets.push_back({{indices[i], {}}, arguments[i]});
    arguments[i] = name_in(Scope::index, indices[i]);
  }
  Dependency output;
  output.guard = chain(sweep.conditions, Operator::logical_and);
  output.endpoint = task_of(classes, link.to, arguments);
  (is_filtered || !output.guard ? output.indices : output.endpoint.indices) = brackets;
  return output;
}

void add_outputs_of(const Link& link, const Nest& nest, const Dataflow& dataflow, NestModel& model,
                    std::vector<TaskClass>& classes) {
  const Statement& sender = dataflow.statements[link.from.statement];
  TaskClass& task_class = classes[link.from.statement];
  FreshNames names(nest);
  for (const Name& parameter : task_class.parameters) names.avoid(parameter.text);
  for (const Flow& flow : task_class.flows) names.avoid(flow.name.text);
  Names indices;
  for (const std::string& name : dataflow.statements[link.to.statement].variables) {
    indices.push_back(names.take("to_" + name));
  }
  std::vector<Dependency>& all = task_class.flows[link.from.use].dependencies;
  for (const infer::Sweep& sweep :
       model.sweeps(link.sources.reverse(), sender.tasks, sender.variables, indices)) {
    const bool writes_back = !sender.uses[link.from.use].returns.is_empty();
    all.insert(all.end() - (writes_back ? 1 : 0), output_for(sweep, indices, link, classes));
  }
}

}  // namespace

Endpoint element_of(const Nest& nest, const Use& use) {
  Endpoint element;
  element.kind = Endpoint::Kind::collection;
  element.name.text = nest.parameters[use.collection].name;
  element.arguments = use.indices;
  return element;
}

void add_inputs(const Nest& nest, const Dataflow& dataflow, NestModel& model,
                std::vector<TaskClass>& classes) {
  for (int i = 0; i < std::ssize(classes); ++i) {
    const Statement& statement = dataflow.statements[i];
    for (int place = 0; place < std::ssize(statement.uses); ++place) {
      const Use& use = statement.uses[place];
      std::vector<Dependency>& all = classes[i].flows[place].dependencies;
      attempt(model, use.location, [&] {
        all = inputs_from(sources_of({i, place}, nest, dataflow, model, classes), statement, model);
        if (use.returns.is_empty()) return;
        Dependency& write_back = all.emplace_back();
        // Without a guard, earlier values go back too, but each before the next is made.
        const auto guard = [&] {
          return model.guard(use.returns, statement.tasks, statement.variables);
        };
        write_back.guard = model.if_easy(guard).value_or(std::nullopt);
        write_back.endpoint = element_of(nest, use);
      });
    }
  }
}

void add_outputs(const Nest& nest, const Dataflow& dataflow, NestModel& model,
                 std::vector<TaskClass>& classes) {
  // Writers come last, so that one with no readers beside it takes over the sender's hold.
  for (const bool to_writers : {false, true}) {
    for (const Link& link : dataflow.links) {
      const Use& receiver = dataflow.statements[link.to.statement].uses[link.to.use];
      if (receiver.is_written != to_writers) continue;
      attempt(model, receiver.location,
              [&] { add_outputs_of(link, nest, dataflow, model, classes); });
    }
  }
}

}  // namespace furl::compiler::loops
