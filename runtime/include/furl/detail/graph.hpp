// The tables through which the runtime sees a compiled graph.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <type_traits>

#include <furl/tile.hpp>

namespace furl {
class Context;
}

namespace furl::detail {

class Handle;
class Inspector;
class Scan;
class Startup;
class Worker;
struct Task;

struct FlowInfo {
  const char* name;
  int line;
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
  bool (*run)(void*, Worker&, Task&);
  /// Hands what another rank's task sent to its successors here. `output` is a flow, or the number
  /// of flows plus the one whose write-backs are meant.
  void (*receive)(void*, Worker&, const Index* key, int output, Handle& data);
  /// Answers the inspector's question, which may be about the task `key`.
  void (*inspect)(void*, Inspector&, const Index* key);
};

/// What all ranks must agree on when they start a graph, and what the graph assumes of it.
class Signature {
 public:
  explicit Signature(const Context& context) : context_(&context) {}

  void size(const char* name, Index value);
  template <typename T>
  void size_if_integer(const char* name, const T& value) {
    if constexpr (std::is_integral_v<T>) size(name, static_cast<Index>(value));
  }
  void collection(const char* name, const Context& context, const std::string& description);
  /// Throws unless `holds`. Call it after the sizes, which the message shows.
  void assume(bool holds, const char* condition, const char* file, int line) const;

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  const Context* context_;
  std::string text_;
};

struct GraphInfo {
  const char* name;
  const char* file;
  std::span<const ClassInfo> classes;
  void (*sign)(void*, Signature&);
};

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
