// Finding a rank's own tasks: by isl's loops where the class is affine, and otherwise by
// enumerating all its tasks and keeping ours.
#include "emit/class_writer.hpp"

namespace furl::compiler {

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

void ClassWriter::open_enumeration() {
  out_.comment(
      "The ranges are not affine, or too intricate for isl: every rank visits every task.");
  open_definitions();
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
      open_enumeration();
      yield_if_ready(false);
    });
  }
  out_.line("co_return;");
  out_.close();
}

}  // namespace furl::compiler
