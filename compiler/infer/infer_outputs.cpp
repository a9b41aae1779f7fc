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
    try {
      for (Dependency& output : infer::invert(program_, awaiting)) {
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
