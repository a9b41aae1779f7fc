// Running a task: getting its data, its write-backs, and releasing its successors.
#include <algorithm>

#include "analysis/reductions.hpp"
#include "emit/class_writer.hpp"

namespace furl::compiler {
namespace {

using Kind = Endpoint::Kind;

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
    return flow.access == Access::read_write && !reduces(flow) &&
           has_endpoint(flow, true, Kind::collection);
  });
}

// So that a writer of the same element finds it held.
std::vector<const Flow*> readers_first(std::vector<const Flow*> flows) {
  std::ranges::stable_partition(flows, [](const Flow* f) { return f->access == Access::read; });
  // These let go of their operands at once, which may spare a writer its copy.
  std::ranges::stable_partition(flows, [](const Flow* f) { return reduces(*f); });
  return flows;
}

}  // namespace

std::string ClassWriter::element(const Flow& flow, const Endpoint& endpoint, const char* intent) {
  return out_.format("$worker.reach($rt::element<{}>({}, {}), $rt::Intent::{})", flow.element_type,
                     formulas_.collection(endpoint.target), formulas_.arguments(endpoint), intent);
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
  if (reduces(flow)) return out_.format("{}($worker, $task)", part("result_" + flow.name.text));
  const std::string slot = names_.user(flow.name.text);
  const bool reads = flow.access == Access::read;
  const bool in_steps = has_steps(program_, class_);
  const auto fresh = [&](const Dependency* input) {
    return out_.format("$rt::{}({}, {})", in_steps ? "fresh_later" : "fresh", slot,
                       new_extent(flow, input));
  };
  const auto from = [&](const Dependency& input, const Endpoint& source) -> std::string {
    if (source.kind == Kind::null) return "nullptr";
    if (source.kind == Kind::new_data) return fresh(&input);
    if (source.kind == Kind::task) {
      if (reads) return slot + ".get()";
      if (flow.in_place) return out_.format("$worker.write_in_place({})", slot);
      return out_.format("$rt::make_writable({}, $worker.hidden_copies)", slot);
    }
    const std::string tile = element(flow, source, reads ? "read" : "write");
    if (reads) {
      const bool must_hold = in_steps || writes_an_element(class_);
      const char* const how = has_outputs(flow) ? "read" : must_hold ? "hold" : "peek";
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

bool writes_back_far(const TaskClass& task_class, const Flow& flow) {
  const auto is_far = [&](const Endpoint& target) {
    return target.kind == Kind::collection &&
           (target.target != task_class.affinity.target ||
            !std::ranges::equal(target.arguments, task_class.affinity.arguments, is_same));
  };
  return std::ranges::any_of(flow.dependencies, [&](const Dependency& output) {
    return !output.is_input &&
           (is_far(output.endpoint) || (output.otherwise && is_far(*output.otherwise)));
  });
}

void ClassWriter::write_write_back(const Outputs& outputs, const Dependency& output,
                                   const Endpoint& target) {
  open_indices(target.indices);
  if (program_.is_c) return write_parsec_write_back(outputs, output, target);
  if (writes_back_far(class_, *outputs.flow)) {
    out_.open("if ($worker.lands_here({}.rank_of({}), {}, $data))",
              formulas_.collection(target.target), formulas_.arguments(target), outputs.number);
  }
  out_.blame(target.location);
  out_.line("$rt::write_back({}, $data);", element(*outputs.flow, target, "replace"));
  out_.stop_blaming();
}

void ClassWriter::write_write_backs(const Outputs& outputs) {
  open_function(
      out_.format("void {}($rt::Worker& $worker, const $rt::Handle& $data, ", outputs.function),
      true);
  declare_locals();
  for (const Dependency* const output : outputs.dependencies) {
    const auto store = [&](const Endpoint& target) { write_write_back(outputs, *output, target); };
    if (outputs.branch == nullptr) {
      for_each_branch(*output, Kind::collection, store);
    } else {
      scoped([&] { store(*outputs.branch); });
    }
  }
  out_.close();
}

void ClassWriter::declare_task() {
  read_key(out_.format("$task.key()"));
  declare_locals();
}

void ClassWriter::declare_slots() {
  for (const Flow* const flow : data_flows()) {
    out_.line("[[maybe_unused]] $rt::Handle& {} = $task.data({})[{}];",
              names_.user(flow->name.text), class_.parameters.size(),
              flow_constant(names_, class_, *flow));
  }
}

void ClassWriter::write_acquisitions() {
  const std::vector<const Flow*> flows = readers_first(data_flows());
  for (const Flow* const flow : flows) {
    out_.blame(flow->name.location);
    out_.line("[[maybe_unused]] $rt::Datum* const {} = {};", names_.part(flow->name.text, "datum"),
              acquisition(*flow));
  }
  if (!flows.empty()) out_.stop_blaming();
}

void ClassWriter::write_run() {
  open_function(out_.format("bool {}($rt::Worker& $worker, $rt::Task& $task", part("run")), false);
  declare_task();
  declare_slots();
  write_completion([&] {
    if (program_.is_c) return write_parsec_execution();
    write_acquisitions();
    write_body_call(BodyType::cpu,
                    [&](const Flow& flow) { return names_.part(flow.name.text, "datum"); });
  });
  out_.close();
}

// What follows the body. A task that resumes after its write-backs skips `execute` as well.
void ClassWriter::write_completion(const Action& execute) {
  const bool may_suspend = std::ranges::any_of(
      class_.flows, [&](const Flow& flow) { return writes_back_far(class_, flow); });
  scoped([&] {
    if (may_suspend) out_.open("if ($task.missing != $rt::Task::resumed)");
    execute();
    const std::vector<const Flow*> flows = readers_first(data_flows());
    for (const Flow* const flow : flows) {
      const std::string slot = names_.user(flow->name.text);
      if (flow->in_place && flow->access != Access::read && !program_.is_c) {
        out_.line("$rt::has_written({}.get());", slot);
      }
      if (!has_outputs(*flow)) out_.line("{}.reset();", slot);
    }
    for (const Flow* const flow : flows) {
      for (const Outputs& outputs : outputs_) {
        if (outputs.flow != flow || outputs.kind != Kind::collection) continue;
        write_output_call(outputs);
      }
    }
    if (may_suspend) out_.line("if ($worker.suspend($task)) return false;");
  });
  write_sends();
  out_.line("return true;");
}

void ClassWriter::write_sends() {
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
    const bool carries_data = flow->access != Access::control;
    if (!carries_data) out_.line("$rt::Handle {};", data);
    const auto sends = [&](const Outputs& o) { return o.flow == flow && o.kind == Kind::task; };
    auto left = std::ranges::count_if(outputs_, sends);
    for (const Outputs& outputs : outputs_) {
      if (!sends(outputs)) continue;
      write_output_call(outputs);
      if (--left == 0 && carries_data) out_.line("{}.reset();", data);
      out_.line("$worker.send($task, {});", outputs.number);
    }
  }
}

void ClassWriter::write_receive() {
  open_function(out_.format("void {}($rt::Worker& $worker, const furl::Index* $key, int $output, "
                            "$rt::Handle& $data",
                            part("receive")),
                false);
  read_key(names_.own("key"));
  for (const Outputs& outputs : outputs_) {
    if (outputs.kind == Kind::collection && !writes_back_far(class_, *outputs.flow)) continue;
    out_.line("if ($output == {}) {}($worker, $data, {});", outputs.number, outputs.function,
              key_names());
  }
  out_.close();
}

}  // namespace furl::compiler
