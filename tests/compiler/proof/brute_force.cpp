#include "brute_force.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "mutate.hpp"

namespace furl::compiler::test {
namespace {

using Tuple = std::vector<long>;
using Named = std::pair<int, Tuple>;  // A task or an element.
using Visit = std::function<void(const Values&)>;

long value(const Expr& expr, const Values& names) {
  const auto part = [&](int i) { return value(expr.operands[i], names); };
  if (expr.kind == Expr::Kind::integer) return expr.value;
  if (expr.kind == Expr::Kind::name) return names.at(expr.text + expr.members);
  if (expr.kind == Expr::Kind::negate) return -part(0);
  if (expr.kind == Expr::Kind::logical_not) return part(0) == 0 ? 1 : 0;
  if (expr.kind == Expr::Kind::choice) return part(part(0) != 0 ? 1 : 2);
  if (expr.op == Operator::logical_and) return part(0) != 0 && part(1) != 0 ? 1 : 0;
  if (expr.op == Operator::logical_or) return part(0) != 0 || part(1) != 0 ? 1 : 0;
  const long a = part(0);
  const long b = part(1);
  if (expr.op >= Operator::less && expr.op <= Operator::not_equal) {
    const std::array outcomes{a<b, a <= b, a> b, a >= b, a == b, a != b};
    return outcomes.at(static_cast<int>(expr.op) - static_cast<int>(Operator::less)) ? 1 : 0;
  }
  if (expr.op == Operator::add) return a + b;
  if (expr.op == Operator::subtract) return a - b;
  if (expr.op == Operator::multiply) return a * b;
  if (expr.op == Operator::divide && b != 0) return a / b;
  if (expr.op == Operator::remainder && b != 0) return a % b;
  if (expr.op == Operator::shift_left && b >= 0) return a << b;
  if (expr.op == Operator::shift_right && b >= 0) return a >> b;
  throw std::domain_error("undefined arithmetic");
}

Tuple values(const Expr& expr, const Values& names) {
  if (expr.kind != Expr::Kind::range) return {value(expr, names)};
  const long step = expr.operands.size() == 3 ? value(expr.operands[2], names) : 1;
  if (step == 0) throw std::domain_error("a step of zero");
  const long last = value(expr.operands[1], names);
  Tuple all;
  for (long i = value(expr.operands[0], names); (last - i) * step >= 0; i += step) all.push_back(i);
  return all;
}

template <typename Loops>
void nest(const Loops& loops, std::size_t depth, Values names, const Visit& visit) {
  if (depth == loops.size()) return visit(names);
  for (const long each : values(loops[depth].values, names)) {
    names[loops[depth].name.text] = each;
    nest(loops, depth + 1, names, visit);
  }
}

std::vector<Tuple> tuples(const std::vector<Expr>& arguments, const Values& names) {
  std::vector<Tuple> all{{}};
  for (const Expr& argument : arguments) {
    std::vector<Tuple> longer;
    for (const Tuple& start : all) {
      for (const long each : values(argument, names)) longer.emplace_back(start).push_back(each);
    }
    all = longer;
  }
  return all;
}

bool is_reduction(const Flow& flow) { return find_property(flow.properties, "reduce") != nullptr; }

class Graph {
 public:
  Graph(const Program& program, const Values& sizes) : program_(program) {
    for (int c = 0; c < std::ssize(program.classes); ++c) {
      nest(program.classes[c].definitions, 0, sizes, [&](const Values& names) {
        Tuple key;
        for (const Name& name : program.classes[c].parameters) key.push_back(names.at(name.text));
        tasks_[{c, key}] = names;
      });
    }
    for (const auto& [task, names] : tasks_) {
      for (int f = 0; f < std::ssize(program.classes[task.first].flows); ++f) add_flow(task, f);
    }
  }

  bool is_wrong() {
    for (const Edge& edge : awaited_) {
      if (is_inferred(edge)) sent_.insert(edge);
    }
    return is_starved_ || sent_ != awaited_ || has_cycle() || has_race();
  }

 private:
  using Edge = std::tuple<Named, int, Named, int>;

  [[nodiscard]] bool is_inferred(const Edge& edge) const {
    bool is_written = false;
    const Flow& flow = program_.classes[std::get<0>(edge).first].flows[std::get<1>(edge)];
    for_each_endpoint(flow, [&](const Dependency& dependency, const Endpoint& end) {
      is_written = is_written || (!dependency.is_input && end.target == std::get<2>(edge).first &&
                                  end.target_flow == std::get<3>(edge));
    });
    return !is_written && find_property(program_.options, "infer_outputs") != nullptr;
  }

  void add_flow(const Named& task, int index) {
    const Flow& flow = program_.classes[task.first].flows[index];
    const bool is_data = flow.access != Access::control;
    const bool takes_first = is_data && !is_reduction(flow);
    bool has_input = false;
    for (const Dependency& dependency : flow.dependencies) {
      if (dependency.is_input && takes_first && has_input) continue;
      nest(dependency.indices, 0, tasks_.at(task), [&](const Values& names) {
        const bool holds = !dependency.guard || value(*dependency.guard, names) != 0;
        if (!holds && !dependency.otherwise) return;
        const Endpoint& end = holds ? dependency.endpoint : *dependency.otherwise;
        nest(end.indices, 0, names, [&](const Values& inner) {
          for (const Tuple& key : tuples(end.arguments, inner)) {
            has_input = has_input || dependency.is_input;
            add_end(task, index, dependency.is_input, end, key);
          }
        });
      });
    }
    is_starved_ = is_starved_ || (is_data && flow.access != Access::write && !has_input);
  }

  void add_end(const Named& task, int flow, bool is_input, const Endpoint& end, const Tuple& key) {
    const Named other{end.target, key};
    if (end.kind == Endpoint::Kind::collection) {
      const Flow& user = program_.classes[task.first].flows[flow];
      const bool only_reads = user.access == Access::read || is_reduction(user);
      uses_[other].emplace_back(task, !is_input || !only_reads);
    } else if (end.kind == Endpoint::Kind::task && is_input) {
      is_starved_ = is_starved_ || !tasks_.contains(other);
      awaited_.insert({other, end.target_flow, task, flow});
      successors_[other].push_back(task);
    } else if (end.kind == Endpoint::Kind::task && tasks_.contains(other)) {
      sent_.insert({task, flow, other, end.target_flow});
    }
  }

  const std::set<Named>& after(const Named& start) {
    const auto [entry, is_new] = after_.try_emplace(start);
    for (std::vector stack{start}; is_new && !stack.empty();) {
      const Named task = stack.back();
      stack.pop_back();
      for (const Named& next : successors_[task]) {
        if (entry->second.insert(next).second) stack.push_back(next);
      }
    }
    return entry->second;
  }

  bool has_cycle() {
    return std::ranges::any_of(
        tasks_, [&](const auto& task) { return after(task.first).contains(task.first); });
  }

  bool has_race() {
    for (const auto& [element, uses] : uses_) {
      for (const auto& [writer, writes] : uses) {
        for (const auto& [other, other_writes] : uses) {
          if (!writes || writer == other) continue;
          if (!after(writer).contains(other) && !after(other).contains(writer)) return true;
        }
      }
    }
    return false;
  }

  const Program& program_;
  std::map<Named, Values> tasks_;
  std::multiset<Edge> sent_;
  std::multiset<Edge> awaited_;
  std::map<Named, std::vector<Named>> successors_;
  std::map<Named, std::set<Named>> after_;
  std::map<Named, std::vector<std::pair<Named, bool>>> uses_;
  bool is_starved_ = false;
};

std::vector<Expr*> evaluated_nodes(Program& program) {
  std::vector<Expr*> nodes = formula_nodes(program);
  for (Assumption& assumption : program.assumptions) add_nodes(assumption.condition, nodes);
  return nodes;
}

bool refers_to(const Expr& expr, const Global& global) {
  return expr.kind == Expr::Kind::name && expr.scope == Scope::global &&
         expr.text == global.name.text;
}

}  // namespace

Program with_hidden_spelt_out(Program program) {
  // From the last, since a formula may name the globals before it.
  for (auto global = program.globals.rbegin(); global != program.globals.rend(); ++global) {
    if (!global->hidden || !global->initial || is_cpp(*global->initial)) continue;
    for (Expr* const node : evaluated_nodes(program)) {
      if (refers_to(*node, *global) && node->members.empty()) *node = *global->initial;
    }
  }
  return program;
}

bool can_enumerate(const Program& program) {
  Program copy = program;
  const auto is_opaque = [&](const Expr* node) {
    return is_cpp(*node) || std::ranges::any_of(program.globals, [&](const Global& global) {
             return global.hidden && refers_to(*node, global);
           });
  };
  const auto writes_in_place = [](const TaskClass& task_class) {
    return std::ranges::any_of(task_class.flows, &Flow::in_place);
  };
  return std::ranges::none_of(evaluated_nodes(copy), is_opaque) &&
         std::ranges::none_of(program.classes, writes_in_place);
}

std::set<std::string> size_names(const Program& program) {
  Program copy = program;
  std::set<std::string> names;
  for (const Expr* node : evaluated_nodes(copy)) {
    if (node->kind == Expr::Kind::name && node->scope == Scope::global)
      names.insert(node->text + node->members);
  }
  return names;
}

bool meets_assumptions(const Program& program, const Values& sizes) {
  return std::ranges::all_of(program.assumptions, [&](const Assumption& assumption) {
    return value(assumption.condition, sizes) != 0;
  });
}

bool is_wrong(const Program& program, const Values& sizes) {
  return Graph(program, sizes).is_wrong();
}

}  // namespace furl::compiler::test
