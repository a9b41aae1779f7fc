// The tables through which the runtime sees a compiled graph.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>

#include <furl/tile.hpp>

namespace furl {
class Context;
class CudaStream;
class Nested;
}  // namespace furl

namespace furl::detail {

class Handle;
class Inspector;
class Scan;
class Startup;
class Worker;
struct Copy;
struct Extent;
struct Task;

struct FlowInfo {
  const char* name;
  int line;
  bool writes = false;
  bool in_place = false;
  bool reduces = false;  ///< It gathers data, as a CTL flow gathers signals, and folds it.
};

/// What a .jdf says of one task. What it leaves unsaid is negative.
struct Costs {
  double flops = -1;
  double core_seconds = -1;
  double gpu_seconds = -1;
  double cores = -1;
};

enum class Parallelism { none, fork_join, spmd };

/// A class's `run` in pieces, for a task that may have to wait between them: for a GPU, for its
/// data to come back from one, or for a nested graph. What a class lacks is null.
struct Steps {
  /// Leaves each data flow's datum in its slot, held. NEW data has no memory yet.
  void (*acquire)(void*, Worker&, Task&);
  void (*cpu_body)(void*, Task&);
  /// `copies` has, for each data flow, where its datum is on the stream's device.
  void (*cuda_body)(void*, Task&, CudaStream&, const Copy* copies);
  void (*recursive_body)(void*, Task&, Nested&);
  /// All that `run` does after the body, with the same result.
  bool (*release)(void*, Worker&, Task&);
  /// Whether the task will write that flow to a collection.
  bool (*stores)(void*, const Task&, int flow);
  /// The CUDA body's `device` property.
  Index (*device)(void*, const Task&);
  Parallelism parallelism;  ///< Of the CPU body.
};

/// Each function takes the graph's object first. A key is a task's parameters.
struct ClassInfo {
  const char* name;
  int line;
  int parameters;
  std::span<const FlowInfo> flows;  ///< Those that carry data, then the CTL flows.
  int data_flows;
  bool has_priority;

  /// The number of this rank's tasks.
  Index (*count)(void*, Scan&);
  /// This rank's tasks that wait for no other.
  Startup (*start)(void*, Scan&);
  /// Runs the body and releases the successors. False if the task has suspended itself.
  /// Null if the class has `steps` instead.
  bool (*run)(void*, Worker&, Task&);
  /// Hands what another rank's task sent to its successors here. `output` is a flow, or the number
  /// of flows plus the one whose write-backs are meant.
  void (*receive)(void*, Worker&, const Index* key, int output, Handle& data);
  /// Answers the inspector's question, which may be about the task `key`.
  void (*inspect)(void*, Inspector&, const Index* key);
  /// Set for a class with a RECURSIVE or parallel body, and for all of a graph with a CUDA body.
  const Steps* steps;
  /// Given the size of each data flow. Null if the class gives no cost.
  Costs (*costs)(void*, const Index* key, const Extent* extents);
  /// Its priority if it has one, and otherwise one that furlc derived, or null.
  Index (*order)(void*, const Index* key);

  const char* kernel;
  std::uint16_t fingerprint;  ///< Of its bodies, so that an edited one gets a model of its own.
  /// Whether its only body is empty, so that its data may stay wherever it is.
  bool only_forwards;
};

/// Whether a collection comes from Nested::split().
template <typename C>
bool is_split(const C& source) {
  if constexpr (requires { source.is_split(); }) return source.is_split();
  return false;
}

/// What all ranks must agree on when they start a graph, and what the graph assumes of it.
class Signature {
 public:
  /// A nested graph has no other ranks to agree with, and needs a text only for an error.
  Signature(const Context& context, bool is_nested, bool wants_text)
      : context_(&context), is_nested_(is_nested), wants_text_(wants_text) {}

  void size(const char* name, Index value);
  template <typename T>
  void size_if_integer(const char* name, const T& value) {
    if constexpr (std::is_integral_v<T>) size(name, static_cast<Index>(value));
  }
  template <typename C>
  void collection(const char* name, const C& source) {
    check_collection(name, source.context(), is_split(source));
    if (wants_text_) add(name, source.describe());
  }
  /// Throws unless `holds`. Call it after the sizes, which the message shows.
  void assume(bool holds, const char* condition, const char* file, int line) const;

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void check_collection(const char* name, const Context& context, bool is_split) const;
  void add(const char* name, const std::string& value);

  const Context* context_;
  bool is_nested_;
  bool wants_text_;
  std::string text_;
};

struct GraphInfo {
  const char* name;
  const char* file;
  std::span<const ClassInfo> classes;
  void (*sign)(void*, Signature&);
  /// Ends in the template's arguments, in brackets, if there are any.
  const char* (*spelling)();
  /// The formulas only bound the tasks: the graph ends when no rank has anything left to do.
  bool is_open_ended;
};

/// Called at start-up for each graph with a CUDA body. Other programs leave the GPUs alone.
bool announce_cuda_body();

using Object = std::unique_ptr<void, void (*)(void*)>;

template <typename T>
Object own(T* object) {
  return {object, [](void* owned) { delete static_cast<T*>(owned); }};
}

struct Graph {
  const GraphInfo* info = nullptr;
  Object object{nullptr, nullptr};  ///< The globals, whose member functions are the formulas.
};

// The method's type is spelt out because, given only `auto Method`, GCC 12 overlooks that a class
// is in an unnamed namespace, and the linker then mixes up graphs whose classes share a name.
template <typename Type, Type Method>
struct Unbound;

template <typename Class, typename Result, typename... Arguments,
          Result (Class::*Method)(Arguments...) const>
struct Unbound<Result (Class::*)(Arguments...) const, Method> {
  static Result call(void* object, Arguments... arguments) {
    return (static_cast<Class*>(object)->*Method)(arguments...);
  }
};

/// A member function of a graph's object, as an entry for the tables above.
template <auto Method>
static constexpr auto entry = &Unbound<decltype(Method), Method>::call;

}  // namespace furl::detail
