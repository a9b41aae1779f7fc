// Finding a rank's own tasks: by isl's loops where the class is affine, and otherwise by
// enumerating all its tasks and keeping ours.
#include <algorithm>

#include "emit/class_writer.hpp"

namespace furl::compiler {
namespace {

// How many of the class's definitions must be known before the formula is. C may read any.
std::size_t depth_of(const Expr& expr, const TaskClass& task_class) {
  if (is_cpp(expr) || expr.scope == Scope::index) return task_class.definitions.size();
  std::size_t depth =
      expr.scope == Scope::local ? index_of(task_class.definitions, expr.text) + 1 : 0;
  for (const Expr& operand : expr.operands) depth = std::max(depth, depth_of(operand, task_class));
  return depth;
}

// The same for whether the flow waits. A gather may be empty, so it shows nothing early.
std::size_t depth_of(const Flow& flow, const TaskClass& task_class) {
  std::size_t depth = 1;
  for_each_endpoint(flow, [&](const Dependency& input, const Endpoint& source) {
    if (!input.is_input) return;
    if (input.guard) depth = std::max(depth, depth_of(*input.guard, task_class));
    const auto is_range = [](const Expr& each) { return each.kind == Expr::Kind::range; };
    if (!input.indices.empty() || !source.indices.empty() ||
        std::ranges::any_of(source.arguments, is_range)) {
      depth = task_class.definitions.size();
    }
  });
  return depth;
}

}  // namespace

ScanSpelling ClassWriter::spelling() {
  return {.expression = [this](const Expr& expr) { return formulas_.operand(expr); },
          .variable = [this](const std::string& hint) { return names_.variable(hint); },
          .helpers = names_.own("rt")};
}

// If `counts`, every point is a task of ours, and an innermost loop only adds its length.
void ClassWriter::write_scan(const std::vector<ScanNode>& nodes, const TaskClass& placed,
                             const char* scan, const PointAction& point, bool counts) {
  using Kind = ScanNode::Kind;
  const std::string collection = formulas_.collection(placed.affinity.target);
  for (const ScanNode& node : nodes) {
    const std::string bounds =
        node.first + ", " + node.last + (node.step == "1" ? "" : ", " + node.step);
    const bool is_innermost = node.body.size() == 1 && node.body[0].kind == Kind::point;
    if (counts && node.kind == Kind::loop && is_innermost) {
      out_.line("$count += $rt::range_size({});", bounds);
      continue;
    }
    scoped([&] {
      if (node.kind == Kind::point) {
        if (nodes.size() > 1) out_.open_block();
        return point(node.values);
      }
      if (node.kind == Kind::branch) {
        out_.open("if ({})", node.condition);
      } else if (node.kind == Kind::if_local) {
        out_.open("if ({}.is_mine({}.rank_of({})))", names_.own(scan), collection,
                  join(node.values));
      } else if (node.kind == Kind::loop) {
        open_loop(node.variable, bounds);
      } else {
        out_.open("for ([[maybe_unused]] const furl::Index {} : $rt::LocalRange({}, {}, {}))",
                  node.variable, collection, node.dimension, bounds);
      }
      if (!node.variable.empty()) out_.line("{}.visit();", names_.own(scan));
      write_scan(node.body, placed, scan, point, counts);
      if (node.otherwise.empty()) return;
      out_.otherwise();
      write_scan(node.otherwise, placed, scan, point, counts);
    });
  }
}

// The locals of a scanned task, given the values of the ranged ones.
void ClassWriter::declare_scanned(const std::vector<std::string>& values) {
  auto value = values.begin();
  for (const Definition& definition : class_.definitions) {
    if (definition.values.kind == Expr::Kind::range) {
      out_.line("const furl::Index {} = {};", formulas_.declare_local(definition.name.text),
                *value++);
    } else {
      declare_derived(definition);
    }
  }
}

// Passes over the inner loops if the first `known` definitions show that their tasks all wait.
void ClassWriter::skip_if_waiting(std::size_t known) {
  const auto if_task = [](const Dependency& /*input*/, const Endpoint& source) {
    return source.kind == Endpoint::Kind::task ? "true" : "false";
  };
  for (const Flow& flow : class_.flows) {
    if (known == class_.definitions.size() || depth_of(flow, class_) != known) continue;
    if (has_endpoint(flow, true, Endpoint::Kind::task)) {
      out_.open("if (!({}))", choose_input(flow, if_task, "false"));
    }
  }
}

// An open-ended graph may have far more tasks than could be visited.
void ClassWriter::open_enumeration(bool for_start) {
  out_.comment(
      "The ranges are not affine, or too intricate for isl: every rank visits every task.");
  std::size_t known = 0;
  open_definitions([&] {
    if (for_start && program_.ending != Ending::counted) skip_if_waiting(++known);
  });
  out_.line("$scan.visit();");
}

void ClassWriter::write_count() {
  open_function(out_.format("furl::Index {}($rt::Scan& $scan", part("count")), false);
  out_.line("furl::Index $count = 0;");
  const auto count_if_ours = [&] {
    out_.line("if ($scan.is_mine({}({}))) ++$count;", part("rank"), key_names());
  };
  if (const auto scan = scan_tasks(program_, class_, spelling())) {
    const auto point = [&](const std::vector<std::string>& values) {
      if (scan->checks_owner) return out_.line("++$count;");
      declare_scanned(values);
      count_if_ours();
    };
    write_scan(scan->nodes, class_, "scan", point, scan->checks_owner);
  } else {
    scoped([&] {
      open_enumeration();
      count_if_ours();
    });
  }
  out_.line("return $count;");
  out_.close();
}

void ClassWriter::write_start() {
  open_function(out_.format("$rt::Startup {}($rt::Scan& $scan", part("start")), false);
  const auto yield_if_ready = [&](bool is_ours) {
    const std::string key = key_names();
    const std::string ours =
        is_ours ? "" : out_.format("$scan.is_mine({}({})) && ", part("rank"), key);
    out_.open("if ({}$rt::total({}({})) == 0)", ours, part("awaited"), key);
    out_.line("co_yield $rt::StartupTask<{}>{{{{{}}}{}}};", class_.parameters.size(), key,
              has_priority_function() ? fmt::format(", {}({})", part("priority"), key) : "");
    out_.close();
  };
  if (const auto scan = scan_startup(program_, class_, spelling())) {
    write_scan(scan->nodes, class_, "scan", [&](const std::vector<std::string>& values) {
      declare_scanned(values);
      yield_if_ready(scan->checks_owner);
    });
  } else {
    scoped([&] {
      open_enumeration(true);
      yield_if_ready(false);
    });
  }
  out_.line("co_return;");
  out_.close();
}

}  // namespace furl::compiler
