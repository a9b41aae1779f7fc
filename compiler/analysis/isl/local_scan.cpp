#include "analysis/isl/local_scan.hpp"

#include "analysis/isl/affine.hpp"
#include "analysis/isl/loop_builder.hpp"
#include "analysis/reductions.hpp"

namespace furl::compiler {
namespace {

using Value = AffineScope::Value;
using Set = AffineScope::Set;

// Ends the attempt when a loop's bounds are not affine.
struct NotAffine {};

class Modeller {
 public:
  Modeller(const Program& program, const ScanSpelling& spelling)
      : program_(program), spelling_(spelling), problem_{context_.universe(), {}, {}} {}

  LocalScan tasks(const TaskClass& task_class, bool only_startup) {
    AffineScope scope = new_scope();
    for (const Definition& definition : task_class.definitions) {
      if (!definition.indices.empty()) throw NotAffine{};
      const bool is_ranged = definition.values.kind == Expr::Kind::range;
      scope.bind(definition.name.text,
                 is_ranged ? add_variable(scope, definition.name.text, definition.values)
                           : scope.value(definition.values));
    }
    if (only_startup) {
      for (const Flow& flow : task_class.flows) remove_waiting(scope, flow);
    }
    problem_.keep_order = only_startup;
    return place(scope, task_class);
  }

  LocalScan targets(const BracketIndices& indices, const Endpoint& target) {
    const TaskClass& task_class = program_.classes[target.target];
    AffineScope source = new_scope();
    for (const BracketIndex& index : indices) {
      source.bind(index.name.text, add_variable(source, index.name.text, index.values));
    }
    std::vector<Value> arguments;
    for (const Expr& argument : target.arguments) {
      const std::string& name = task_class.parameters[arguments.size()].text;
      arguments.push_back(argument.kind == Expr::Kind::range ? add_variable(source, name, argument)
                                                             : source.value(argument));
    }
    problem_.are_all_tasks = false;
    AffineScope scope = new_scope();
    // Inline C here is the target's, and must never be taken for free and spelt in the source.
    scope.bind("", std::nullopt);
    for (const Definition& definition : task_class.definitions) {
      const bool is_derived = definition.parameter < 0;
      scope.bind(definition.name.text,
                 is_derived ? scope.value(definition.values) : arguments[definition.parameter]);
    }
    return place(scope, task_class);
  }

 private:
  AffineScope new_scope() {
    return {context_, program_, spelling_.expression, AffineScope::Use::loops};
  }

  Value add_variable(const AffineScope& scope, const std::string& name, const Expr& values) {
    const isl::pw_aff variable =
        context_.parameter(problem_.variables.emplace_back(spelling_.variable(name + "_at")));
    const Set among = scope.contains(values, variable);
    if (!among) throw NotAffine{};
    problem_.points = problem_.points.intersect(*among);
    return variable;
  }

  // Removes the points in `where` at which `source` surely is at least one task.
  void remove_if_task(const AffineScope& scope, isl::set where, const Endpoint& source) {
    if (source.kind != Endpoint::Kind::task || !source.indices.empty()) return;
    for (const Expr& argument : source.arguments) {
      if (argument.kind == Expr::Kind::range && scope.may_trap(argument)) return;
      const Set not_empty = scope.is_not_empty(argument);
      if (!not_empty) return;
      where = where.intersect(*not_empty);
    }
    problem_.points = problem_.points.subtract(where).coalesce();
  }

  void remove_waiting(const AffineScope& scope, const Flow& flow) {
    const bool takes_first = !gathers(flow);
    isl::set undecided = context_.universe();
    for (const Dependency& input : flow.dependencies) {
      if (!input.is_input || !input.indices.empty()) continue;
      Set holds = context_.universe();
      if (input.guard) holds = scope.may_trap(*input.guard) ? Set() : scope.condition(*input.guard);
      if (!holds && takes_first) return;
      if (!holds) continue;
      const isl::set fails = undecided.subtract(*holds);
      remove_if_task(scope, undecided.intersect(*holds), input.endpoint);
      if (input.otherwise) remove_if_task(scope, fails, *input.otherwise);
      if (takes_first && input.otherwise) return;
      if (takes_first) undecided = fails;
    }
  }

  LocalScan place(const AffineScope& scope, const TaskClass& task_class) {
    for (const Expr& index : task_class.affinity.arguments) {
      problem_.affinity.push_back({scope.value(index), scope.quotient_of(index)});
    }
    return build_loops(context_, problem_, spelling_);
  }

  IslContext context_;
  const Program& program_;
  const ScanSpelling& spelling_;
  ScanProblem problem_;
};

template <typename F>
std::optional<LocalScan> attempt(const Program& program, const ScanSpelling& spelling, F model) {
  try {
    Modeller modeller(program, spelling);
    return model(modeller);
  } catch (const NotAffine&) {
    return std::nullopt;
  } catch (const isl::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<LocalScan> scan_tasks(const Program& program, const TaskClass& task_class,
                                    const ScanSpelling& spelling) {
  return attempt(program, spelling,
                 [&](Modeller& model) { return model.tasks(task_class, false); });
}

std::optional<LocalScan> scan_startup(const Program& program, const TaskClass& task_class,
                                      const ScanSpelling& spelling) {
  return attempt(program, spelling, [&](Modeller& model) { return model.tasks(task_class, true); });
}

std::optional<LocalScan> scan_targets(const Program& program, const BracketIndices& indices,
                                      const Endpoint& target, const ScanSpelling& spelling) {
  return attempt(program, spelling,
                 [&](Modeller& model) { return model.targets(indices, target); });
}

}  // namespace furl::compiler
