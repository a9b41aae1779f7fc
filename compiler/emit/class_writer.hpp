// Writes the member functions of the graph object for one task class. Its parts are in
// class_domain.cpp (which tasks there are), class_edges.cpp (what they send and wait for),
// class_run.cpp (running one), class_scans.cpp (finding a rank's own) and class_inspect.cpp.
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
  using InputText = std::function<std::string(const Dependency&, const Endpoint&)>;

  // class_domain.cpp
  std::string part(const std::string& what) { return names_.part(class_.name.text, what); }
  std::string key_names();
  std::string key_parameters();
  void open_function(const std::string& head, bool takes_key);
  void declare_locals();
  void declare_derived(const Definition& definition);
  void read_key(const std::string& key);
  void open_loop(const std::string& variable, const std::string& bounds);
  void open_indices(const BracketIndices& indices);
  void open_definitions();
  void scoped(const Action& action);
  void quote(const Location& location);
  void write_exists();
  void write_membership(const Definition& definition);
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
  void write_outputs(const Flow& flow);
  void write_ranged_output(const Dependency& output);
  void write_reach_call(const Endpoint& target, const std::string& last_use,
                        const std::string& arguments);

  // class_inspect.cpp
  void write_inspect();
  void write_inspected_edges(const Flow& flow, bool inputs);

  // class_run.cpp
  std::string view_type(const Flow& flow);
  void write_body();
  std::string acquisition(const Flow& flow);
  std::string new_extent(const Flow& flow, const Dependency* input);
  std::string element(const Flow& flow, const Endpoint& endpoint);
  [[nodiscard]] bool writes_back_far(const Flow& flow) const;
  void write_write_backs(const Flow& flow);
  void write_execution();
  void write_run();
  void write_receive();

  // class_scans.cpp
  ScanSpelling spelling();
  void write_scan(const std::vector<ScanNode>& nodes, const TaskClass& placed, const char* scan,
                  const PointAction& point, bool counts = false);
  void declare_scanned(const std::vector<std::string>& values);
  void open_enumeration();
  void write_count();
  void write_start();

  const Program& program_;
  const Source& source_;
  const TaskClass& class_;
  const std::vector<const Flow*> flows_;
  Names& names_;
  FormulaPrinter& formulas_;
  CodeWriter& out_;
};

/// Whether the flow has an input, or an output, with an endpoint of that kind.
bool has_endpoint(const Flow& flow, bool is_input, Endpoint::Kind kind);

}  // namespace furl::compiler
