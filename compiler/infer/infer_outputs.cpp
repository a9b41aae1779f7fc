#include "infer/infer_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/declarations.hpp"
#include "analysis/expression.hpp"
#include "analysis/tree.hpp"
#include "infer/arrange.hpp"
#include "infer/edge_model.hpp"
#include "infer/invert.hpp"

namespace furl::compiler {
namespace {

using infer::Awaiting;

/// Each may take seconds, and the file is refused anyway.
constexpr int most_times_out_of_budget = 2;

/// The emitter names the function for a piece of C++ after the place where it stands, so each copy
/// needs a place of its own. No formula stands on the line of an END.
void give_places(Dependency& output, const TaskClass& sender, int& copies) {
  const int line = sender.bodies.back().code.location.end_line;
  for_each_formula(output, [&](Expr& formula) {
    for_each_node(formula, [&](Expr& part) {
      if (!is_cpp(part)) return;
      ++copies;
      part.location = {line, copies, line, copies};
    });
  });
}

/// What the input says of its message, which the output has to say too.
Properties message_properties(const Awaiting& awaiting, const TaskClass& sender) {
  Properties properties;
  for (const Property& property : awaiting.input->properties) {
    const std::string& name = property.name.text;
    if (!contains({"type_remote", "count_remote", "layout_remote"}, name)) continue;
    bool means_the_same = name != "layout_remote";
    for_each_node(property.value, [&](const Expr& part) {
      means_the_same &= !is_cpp(part) && part.scope != Scope::local && part.scope != Scope::index &&
                        index_of(sender.definitions, part.text) < 0;
    });
    if (!means_the_same) {
      throw infer::NotInvertible{
          property.value.location,
          fmt::format("the output needs a '{}' too, and this one may mean something else there",
                      name)};
    }
    properties.push_back(property);
  }
  return properties;
}

class Inference {
 public:
  Inference(Program& program, Diagnostics& diagnostics)
      : program_(program), diagnostics_(diagnostics) {}

  void run() {
    for (const Awaiting& awaiting : infer::unanswered_inputs(program_)) {
      if (times_out_of_budget_ < most_times_out_of_budget) answer(awaiting);
    }
    if (diagnostics_.has_errors()) return;
    for (TaskClass& sender : program_.classes) {
      for (Flow& flow : sender.flows) add_outputs(sender, flow);
    }
  }

 private:
  void answer(const Awaiting& awaiting) {
    const TaskClass& sender = program_.classes[awaiting.source->target];
    const bool has_shape = program_.is_c && awaiting.flow->access != Access::control;
    try {
      const Properties properties = has_shape ? message_properties(awaiting, sender) : Properties{};
      for (Dependency& output : infer::invert(program_, awaiting)) {
        output.properties = properties;
        give_places(output, sender, copies_[&sender]);
        outputs_[&sender.flows[awaiting.source->target_flow]].push_back(std::move(output));
      }
    } catch (const infer::NotInvertible& failure) {
      refuse(awaiting);
      diagnostics_.note(failure.location, failure.reason);
    } catch (const TooIntricate&) {
      refuse_as_intricate(awaiting);
    } catch (const isl::exception&) {
      ++times_out_of_budget_;
      refuse_as_intricate(awaiting);
    }
  }

  void refuse(const Awaiting& awaiting) {
    const Endpoint& source = *awaiting.source;
    diagnostics_.error(
        source.location,
        fmt::format("cannot infer the output for this input: write '-> {} {}(...)' in flow '{}' of "
                    "'{}', for every edge between those two flows",
                    awaiting.flow->name.text, awaiting.receiver->name.text, source.flow.text,
                    source.name.text));
  }

  void refuse_as_intricate(const Awaiting& awaiting) {
    refuse(awaiting);
    diagnostics_.note(awaiting.receiver->name.location,
                      "the input and the definitions of this class are too intricate to invert");
  }

  // They go where a person puts them: after the inputs, and before the write-backs.
  void add_outputs(const TaskClass& sender, Flow& flow) {
    std::vector<Dependency>& outputs = outputs_[&flow];
    try {
      infer::arrange(outputs, sender, program_);
    } catch (const isl::exception&) {
      // Leaving them as they are would make the code depend on how fast this machine is.
      diagnostics_.error(flow.name.location,
                         "cannot infer the outputs of this flow, whose guards are too intricate: "
                         "write them");
    }
    std::vector<Dependency>& all = flow.dependencies;
    const auto last_input =
        std::ranges::find(all.rbegin(), all.rend(), true, &Dependency::is_input);
    all.insert(last_input.base(), outputs.begin(), outputs.end());
  }

  Program& program_;
  Diagnostics& diagnostics_;
  std::map<const Flow*, std::vector<Dependency>> outputs_;
  std::map<const TaskClass*, int> copies_;
  int times_out_of_budget_ = 0;
};

}  // namespace

void infer_outputs(Program& program, Diagnostics& diagnostics) {
  if (infers_outputs(program) && !diagnostics.has_errors()) Inference(program, diagnostics).run();
}

}  // namespace furl::compiler
