// Writes the member functions of the graph object for one task class. Its parts are in
// class_domain.cpp (which tasks there are), class_edges.cpp (what they send and wait for),
// class_bodies.cpp (the user's code), class_run.cpp (running a task), class_steps.cpp (the same in
// pieces), class_outputs.cpp (which outputs travel together), class_parsec.cpp (what differs for
// PaRSEC's interface), class_scans.cpp (finding a rank's own tasks), class_costs.cpp (what
// schedulers ask), class_reductions.cpp and class_inspect.cpp.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/isl/local_scan.hpp"
#include "analysis/tree.hpp"
#include "emit/code_writer.hpp"
#include "emit/formula_printer.hpp"
#include "syntax/source.hpp"

namespace furl::compiler {

/// A class's flows in the order of their slots in a frame: data first, then CTL.
std::vector<const Flow*> flows_by_slot(const TaskClass& task_class);

/// The generated constant that holds a flow's slot.
std::string flow_constant(Names& names, const TaskClass& task_class, const Flow& flow);

/// Whether the class gets detail::Steps in place of `run`. In a graph with a CUDA body all do,
/// since any task may have to wait for its data to come back from a GPU.
bool has_steps(const Program& program, const TaskClass& task_class);
bool only_forwards(const TaskClass& task_class);

/// Whether one of the class's flows has an output to a collection.
bool has_write_backs(const TaskClass& task_class);

/// Whether some write-back of the flow may go to another rank.
bool writes_back_far(const TaskClass& task_class, const Flow& flow);

/// Whether a body for PaRSEC's interface may set that local, which only its own rank would know.
bool may_change(const Program& program, const Source& source, const TaskClass& task_class,
                const Definition& local);

/// The part of a class that is the step for a body of that type.
const char* body_step(BodyType type);

/// The `device` formula of the class's CUDA body, or null.
const Expr* device_formula(const TaskClass& task_class);

class ClassWriter {
 public:
  ClassWriter(const Program& program, const Source& source, const TaskClass& task_class,
              Names& names, FormulaPrinter& formulas, CodeWriter& out);

  void write();

 private:
  using Action = std::function<void()>;
  using PointAction = std::function<void(const std::vector<std::string>& values)>;
  using EndpointAction = std::function<void(const Endpoint&)>;
  using TargetAction = std::function<void(const std::string& arguments)>;
  using InputAction = std::function<void(const Dependency&, const Endpoint&)>;
  using InputText = std::function<std::string(const Dependency&, const Endpoint&)>;
  using FlowText = std::function<std::string(const Flow&)>;

  /// Outputs of one flow, to tasks or to collections, that take one message to each rank.
  struct Outputs {
    const Flow* flow;
    Endpoint::Kind kind;
    std::string function;  ///< Sends or stores them.
    std::string number;    ///< Names them in a message.
    std::vector<const Dependency*> dependencies;
    /// If set, they are this branch of one dependency, whose guard only the sender evaluates.
    const Endpoint* branch = nullptr;
  };

  // class_outputs.cpp
  void group_outputs(const Flow& flow, Endpoint::Kind kind);
  void write_output_call(const Outputs& outputs);

  // class_parsec.cpp
  std::string shapes(const Dependency& dependency);
  std::string shape(const Dependency& dependency, const std::string& suffix);
  std::string slot_of(const Expr& type);
  std::string input_shapes();
  void write_input_shapes();
  std::string first_output_shapes(const Flow& flow);
  void write_parsec_execution();
  void write_parsec_write_back(const Outputs& outputs, const Dependency& output,
                               const Endpoint& target);

  // class_bodies.cpp
  std::string body_function(BodyType type);
  std::string provided_name(BodyType type);
  std::string provided_parameter(BodyType type);
  void for_each_body(const std::function<void(const Body&)>& action);
  void write_bodies();
  void write_body_call(BodyType type, const FlowText& source);

  // class_costs.cpp
  std::string cost_text(const Expr& cost);
  void write_costs();
  void write_order();

  // class_domain.cpp
  [[nodiscard]] std::vector<const Flow*> data_flows() const;
  std::string part(const std::string& what) { return names_.part(class_.name.text, what); }
  std::string key_names();
  std::string key_parameters();
  void open_function(const std::string& head, bool takes_key);
  void declare_locals();
  void declare_derived(const Definition& definition);
  void read_key(const std::string& key);
  void open_loop(const std::string& variable, const std::string& bounds);
  void open_indices(const BracketIndices& indices);
  void open_definitions(const Action& after_each = {});
  void scoped(const Action& action);
  void quote(const Location& location);
  void write_exists();
  void write_membership(const Definition& definition);
  [[nodiscard]] bool has_priority_function() const;
  void write_rank_and_priority();

  // class_edges.cpp
  void for_each_branch(const Dependency& dependency, Endpoint::Kind kind,
                       const EndpointAction& action);
  void for_each_target(const Endpoint& endpoint, const TargetAction& action);
  std::string choose_input(const Flow& flow, const InputText& text, const std::string& none);
  void write_awaited();
  std::string is_sender(const Endpoint& source, bool has_indices);
  void write_expects();
  void write_reach();
  void write_type_check(const Flow& flow, const Endpoint& target);
  void write_outputs(const Outputs& outputs);
  void write_branch_output(const Outputs& outputs);
  void write_ranged_output(const Dependency& output);
  void write_reach_call(const Dependency& output, const Endpoint& target,
                        const std::string& last_use, const std::string& arguments);

  // class_inspect.cpp
  void write_inspect();
  void write_inspected_edges(const Flow& flow, bool inputs);

  // class_reductions.cpp
  void for_each_operand(const Flow& flow, const InputAction& action);
  std::string reducer(const Flow& flow);
  void write_fold(const Flow& flow);
  void write_result(const Flow& flow);
  void write_reductions();
  std::string reducing_arrivals(bool is_uncounted);

  // class_run.cpp
  std::string acquisition(const Flow& flow);
  std::string new_extent(const Flow& flow, const Dependency* input);
  std::string element(const Flow& flow, const Endpoint& endpoint, const char* intent);
  void write_write_back(const Outputs& outputs, const Dependency& output, const Endpoint& target);
  void write_write_backs(const Outputs& outputs);
  void declare_task();
  void declare_slots();
  void write_acquisitions();
  void write_run();
  void write_completion(const Action& execute);
  void write_sends();
  void write_receive();

  // class_steps.cpp
  void write_steps();
  void write_acquire();
  void write_body_step(BodyType type);
  void write_release();
  void write_stores();
  void write_device(const Expr& formula);

  // class_scans.cpp
  ScanSpelling spelling();
  void write_scan(const std::vector<ScanNode>& nodes, const TaskClass& placed, const char* scan,
                  const PointAction& point, bool counts = false);
  void declare_scanned(const std::vector<std::string>& values);
  void skip_if_waiting(std::size_t known);
  void open_enumeration(bool for_start = false);
  void write_count();
  void write_start();

  const Program& program_;
  const Source& source_;
  const TaskClass& class_;
  const std::vector<const Flow*> flows_;
  Names& names_;
  FormulaPrinter& formulas_;
  CodeWriter& out_;
  std::vector<Outputs> outputs_;
};

/// Whether the flow has an input, or an output, with an endpoint of that kind.
bool has_endpoint(const Flow& flow, bool is_input, Endpoint::Kind kind);

}  // namespace furl::compiler
