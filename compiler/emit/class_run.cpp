// Running a task: getting its data, its body, its write-backs, and releasing its successors.
#include <algorithm>

#include "emit/class_writer.hpp"

namespace furl::compiler {
namespace {

using Kind = Endpoint::Kind;

bool carries_data(const Flow* flow) { return flow->access != Access::control; }

bool has_outputs(const Flow& flow) {
  return has_endpoint(flow, false, Kind::task) || has_endpoint(flow, false, Kind::collection);
}

// Inline C and indices can make equal text mean different things, so they are never the same.
bool is_same(const Expr& a, const Expr& b) {
  if (is_cpp(a) || a.scope == Scope::index) return false;
  return a.kind == b.kind && a.value == b.value && a.text == b.text && a.members == b.members &&
         a.op == b.op && a.scope == b.scope && std::ranges::equal(a.operands, b.operands, is_same);
}

// A reader must hold an element if the same task may write it.
bool writes_an_element(const TaskClass& task_class) {
  return std::ranges::any_of(task_class.flows, [](const Flow& flow) {
    return flow.access == Access::read_write && has_endpoint(flow, true, Kind::collection);
  });
}

}  // namespace

std::string ClassWriter::view_type(const Flow& flow) {
  if (flow.element_type == "void") return "void*";
  if (flow.access == Access::write) return fmt::format("furl::NewTile<{}>", flow.element_type);
  // On the right, const also suits entries that are pointers.
  return fmt::format("furl::Tile<{}{}>", flow.element_type,
                     flow.access == Access::read ? " const" : "");
}

void ClassWriter::write_body() {
  std::vector<std::string> parameters{key_parameters()};
  for (const Flow* const flow : flows_) {
    if (carries_data(flow))
      parameters.push_back(view_type(*flow) + " " + names_.user(flow->name.text));
  }
  const Body& body = *std::ranges::find(class_.bodies, BodyType::cpu, &Body::type);
  formulas_.begin(&class_);
  out_.blank();
  out_.blame(body.location);
  out_.open("void {}({}) const", part("body"), join(parameters));
  out_.stop_blaming();
  declare_locals();
  out_.open_block();  // So that the body may declare any name.
  out_.user_code(body.code.text, body.code.location);
  out_.close();
  out_.close();
}

std::string ClassWriter::element(const Flow& flow, const Endpoint& endpoint) {
  return out_.format("$rt::element<{}>({}, {})", flow.element_type,
                     formulas_.collection(endpoint.target), formulas_.arguments(endpoint));
}

std::string ClassWriter::new_extent(const Flow& flow, const Dependency* input) {
  const auto size = [&](std::string_view name) -> const Property* {
    return input != nullptr ? find_property(input->properties, name) : nullptr;
  };
  const Property* const rows = size("rows") != nullptr ? size("rows") : size("count");
  const Property* const columns = size("columns");
  std::string extent = fmt::format("{}.extent_of({})", formulas_.collection(class_.affinity.target),
                                   formulas_.arguments(class_.affinity));
  if (rows != nullptr || columns != nullptr) {
    const std::string row_count = rows != nullptr ? formulas_.value(rows->value) : "1";
    const std::string column_count = columns != nullptr ? formulas_.value(columns->value) : "1";
    extent = fmt::format("{{{}, {}{}}}", row_count, column_count,
                         flow.element_type == "void" ? ", " + extent + ".entry_bytes" : "");
  }
  return out_.format("$rt::extent_for<{}>({})", flow.element_type, extent);
}

// An expression for the datum that the body sees.
std::string ClassWriter::acquisition(const Flow& flow) {
  const std::string slot = names_.user(flow.name.text);
  const bool reads = flow.access == Access::read;
  const auto fresh = [&](const Dependency* input) {
    return out_.format("$rt::fresh({}, {})", slot, new_extent(flow, input));
  };
  const auto from = [&](const Dependency& input, const Endpoint& source) -> std::string {
    if (source.kind == Kind::null) return "nullptr";
    if (source.kind == Kind::new_data) return fresh(&input);
    if (source.kind == Kind::task) {
      if (reads) return slot + ".get()";
      if (flow.in_place) return out_.format("$rt::write_in_place({})", slot);
      return out_.format("$rt::make_writable({}, $worker.hidden_copies)", slot);
    }
    const std::string tile = element(flow, source);
    if (reads) {
      const char* const how = has_outputs(flow)           ? "read"
                              : writes_an_element(class_) ? "hold"
                                                          : "peek";
      return out_.format("$rt::{}({}, {})", how, slot, tile);
    }
    if (flow.in_place) return out_.format("$rt::take_in_place({}, {})", slot, tile);
    return out_.format("$rt::take({}, {}, $worker.hidden_copies)", slot, tile);
  };
  return choose_input(flow, from,
                      flow.access == Access::write ? fresh(nullptr)
                                                   : out_.format("$rt::refuse_missing_input({})",
                                                                 string_literal(flow.name.text)));
}

// Whether some write-back may go to another rank.
bool ClassWriter::writes_back_far(const Flow& flow) const {
  const auto is_far = [&](const Endpoint& target) {
    return target.kind == Kind::collection &&
           (target.target != class_.affinity.target ||
            !std::ranges::equal(target.arguments, class_.affinity.arguments, is_same));
  };
  return std::ranges::any_of(flow.dependencies, [&](const Dependency& output) {
    return !output.is_input &&
           (is_far(output.endpoint) || (output.otherwise && is_far(*output.otherwise)));
  });
}

void ClassWriter::write_write_backs(const Flow& flow) {
  if (!has_endpoint(flow, false, Kind::collection)) return;
  open_function(out_.format("void {}($rt::Worker& $worker, const $rt::Handle& $data, ",
                            part("store_" + flow.name.text)),
                true);
  declare_locals();
  for (const Dependency& output : flow.dependencies) {
    if (output.is_input) continue;
    for_each_branch(output, Kind::collection, [&](const Endpoint& target) {
      open_indices(target.indices);
      if (writes_back_far(flow)) {
        out_.open("if ($worker.lands_here({}.rank_of({}), {} + {}, $data))",
                  formulas_.collection(target.target), formulas_.arguments(target), flows_.size(),
                  flow_constant(names_, class_, flow));
      }
      out_.blame(target.location);
      out_.line("$rt::write_back({}, $data);", element(flow, target));
      out_.stop_blaming();
    });
  }
  out_.close();
}

// Readers get their data first, so that a writer of the same element finds it held.
void ClassWriter::write_execution() {
  std::vector<const Flow*> in_order;
  std::ranges::copy_if(flows_, std::back_inserter(in_order), carries_data);
  std::vector<std::string> arguments{key_names()};
  for (const Flow* const flow : in_order) {
    const bool is_new_tile = flow->access == Access::write && flow->element_type != "void";
    const bool is_constant = flow->access == Access::read && flow->element_type != "void";
    arguments.push_back(is_new_tile
                            ? fmt::format("{}({})", view_type(*flow), names_.user(flow->name.text))
                            : out_.format("$rt::view<{}{}>({})", flow->element_type,
                                          is_constant ? " const" : "",
                                          names_.part(flow->name.text, "datum")));
  }
  std::ranges::stable_partition(in_order, [](const Flow* f) { return f->access == Access::read; });
  for (const Flow* const flow : in_order) {
    out_.blame(flow->name.location);
    out_.line("[[maybe_unused]] $rt::Datum* const {} = {};", names_.part(flow->name.text, "datum"),
              acquisition(*flow));
  }
  if (!in_order.empty()) out_.stop_blaming();
  out_.line("{}({});", part("body"), join(arguments));
  for (const Flow* const flow : in_order) {
    if (!has_outputs(*flow)) out_.line("{}.reset();", names_.user(flow->name.text));
  }
  for (const Flow* const flow : in_order) {
    if (!has_endpoint(*flow, false, Kind::collection)) continue;
    out_.line("{}($worker, {}, {});", part("store_" + flow->name.text),
              names_.user(flow->name.text), key_names());
  }
}

void ClassWriter::write_run() {
  open_function(out_.format("bool {}($rt::Worker& $worker, $rt::Task& $task", part("run")), false);
  read_key(out_.format("$task.key()"));
  declare_locals();
  for (const Flow* const flow : flows_) {
    if (!carries_data(flow)) continue;
    out_.line("$rt::Handle& {} = $task.data({})[{}];", names_.user(flow->name.text),
              class_.parameters.size(), flow_constant(names_, class_, *flow));
  }
  const bool may_suspend =
      std::ranges::any_of(class_.flows, [&](const Flow& flow) { return writes_back_far(flow); });
  scoped([&] {
    if (may_suspend) out_.open("if ($task.missing != $rt::Task::resumed)");
    write_execution();
    if (may_suspend) out_.line("if ($worker.suspend($task)) return false;");
  });
  // Each hold goes as soon as it can and before any signal, or a writer that the signal starts
  // would take us for a reader and make a copy.
  for (const Flow* const flow : flows_) {
    if (has_outputs(*flow) && !has_endpoint(*flow, false, Kind::task)) {
      out_.line("{}.reset();", names_.user(flow->name.text));
    }
  }
  for (const Flow* const flow : flows_) {
    if (!has_endpoint(*flow, false, Kind::task)) continue;
    const std::string data = names_.user(flow->name.text);
    if (!carries_data(flow)) out_.line("$rt::Handle {};", data);
    out_.line("{}($worker, {}, {});", part("send_" + flow->name.text), data, key_names());
    if (carries_data(flow)) out_.line("{}.reset();", data);
    out_.line("$worker.send($task, {});", flow_constant(names_, class_, *flow));
  }
  out_.line("return true;");
  out_.close();
}

void ClassWriter::write_receive() {
  open_function(out_.format("void {}($rt::Worker& $worker, const furl::Index* $key, int $output, "
                            "$rt::Handle& $data",
                            part("receive")),
                false);
  read_key(names_.own("key"));
  for (const Flow* const flow : flows_) {
    const std::string slot = flow_constant(names_, class_, *flow);
    if (has_endpoint(*flow, false, Kind::task)) {
      out_.line("if ($output == {}) {}($worker, $data, {});", slot, part("send_" + flow->name.text),
                key_names());
    }
    if (writes_back_far(*flow)) {
      out_.line("if ($output == {} + {}) {}($worker, $data, {});", flows_.size(), slot,
                part("store_" + flow->name.text), key_names());
    }
  }
  out_.close();
}

}  // namespace furl::compiler
