// Flows that reduce: their operation, the edges that reach them, and their result.
#include "analysis/declarations.hpp"
#include "analysis/reductions.hpp"
#include "emit/class_writer.hpp"

namespace furl::compiler {

// Unlike for_each_branch(), this keeps the operands in their order where the two branches of one
// input are of different kinds.
void ClassWriter::for_each_operand(const Flow& flow, const InputAction& action) {
  for (const Dependency& input : flow.dependencies) {
    if (!input.is_input) continue;
    scoped([&] {
      open_indices(input.indices);
      if (input.guard) out_.open("if ({})", formulas_.condition(*input.guard));
      scoped([&] { action(input, input.endpoint); });
      if (!input.otherwise) return;
      out_.otherwise();
      action(input, *input.otherwise);
    });
  }
}

std::string ClassWriter::reducer(const Flow& flow) {
  return out_.format("$rt::Reducer{{{}, {}, $rt::entry<&$formulas::{}>}}",
                     flow_constant(names_, class_, flow), is_ordered(flow),
                     part("fold_" + flow.name.text));
}

// The callable is pasted into a call, so that it may name overloads or a template, as std::max
// does. In only one pair of parentheses, `std::plus<>()` would be a cast.
void ClassWriter::write_fold(const Flow& flow) {
  open_function(out_.format("void {}(const furl::Index* $key, const $rt::Fold& $fold",
                            part("fold_" + flow.name.text)),
                false);
  read_key(names_.own("key"));
  declare_locals();
  out_.line("using $entry = {};", flow.element_type);
  out_.open("$rt::fold_entries<$entry>($fold, [&](const $entry& $a, const $entry& $b) -> $entry");
  const Expr& operation = find_property(flow.properties, "reduce")->value;
  out_.blame(operation.location);
  out_.line("return (({}))($a, $b);", word_of(operation).value_or(""));
  out_.stop_blaming();
  out_.close(");");
  out_.close();
}

void ClassWriter::write_result(const Flow& flow) {
  open_function(out_.format("$rt::Datum* {}($rt::Worker& $worker, $rt::Task& $task",
                            part("result_" + flow.name.text)),
                false);
  declare_task();
  out_.line("const $rt::Reducer $reducer = {};", reducer(flow));
  for (const Dependency& input : flow.dependencies) {
    if (!input.is_input) continue;
    for_each_branch(input, Endpoint::Kind::collection, [&](const Endpoint& source) {
      open_indices(source.indices);
      out_.blame(source.location);
      out_.line("$rt::Reductions::add_element($task, $reducer, {});",
                element(flow, source, "read"));
      out_.stop_blaming();
    });
  }
  out_.line("return $rt::Reductions::finish($task, $reducer);");
  out_.close();
}

void ClassWriter::write_reductions() {
  for (const Flow* const flow : flows_) {
    if (!reduces(*flow)) continue;
    write_fold(*flow);
    write_result(*flow);
  }
}

// The start of a conditional expression that deals with the edges to the flows that reduce.
std::string ClassWriter::reducing_arrivals(bool is_uncounted) {
  std::string text;
  for (const Flow* const flow : flows_) {
    if (!reduces(*flow)) continue;
    const std::string inputs =
        is_uncounted ? out_.format("$rt::Reductions::uncounted")
                     : out_.format("$rt::total({}({}))", part("awaited"), key_names());
    text += out_.format(
        "$flow == {} ? $rt::Reductions::arrive<{}>($worker, {}, $key, {}, {}, $sender, "
        "$shares.pass($last_use)) : ",
        flow_constant(names_, class_, *flow), flows_.size(), part("class"), reducer(*flow), inputs);
  }
  return text;
}

}  // namespace furl::compiler
