// The task classes of an inserted graph, made as they are first used.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <furl/detail/insertion.hpp>
#include <furl/detail/task.hpp>

namespace furl::insert {

struct Kind {
  const detail::BodyType* body_type;
  std::string name;
  bool is_errand;  ///< Furl's own, and not the program's.
  bool reduces = false;
  std::vector<detail::FlowInfo> flows{};
  detail::Steps steps{};
  detail::TaskClass* type = nullptr;
};

/// Belongs to the program's thread. A class is complete before any worker sees a task of it.
class Kinds {
 public:
  /// A pool's classes cannot move, so there is room for this many from the start.
  static constexpr std::size_t most = 512;

  /// The first class, and thus the same on all ranks, is that of sends.
  Kinds(const detail::BodyType& of_sends, int send_key_words);

  [[nodiscard]] const detail::GraphInfo& graph() const { return graph_; }
  /// Before any of the following.
  void open(core::Pool& pool);

  [[nodiscard]] Kind& sends() const { return *kinds_.front(); }

  Kind& find(const detail::BodyType& body_type, std::string_view name, bool is_errand) {
    for (const std::unique_ptr<Kind>& kind : kinds_) {
      if (kind->body_type == &body_type && kind->name == name) return *kind;
    }
    Kind& added = describe(body_type, name, is_errand);
    enter(added);
    return added;
  }

 private:
  Kind& describe(const detail::BodyType& body_type, std::string_view name, bool is_errand);
  void enter(Kind& kind);

  std::vector<detail::ClassInfo> classes_;
  detail::GraphInfo graph_;
  std::vector<std::unique_ptr<Kind>> kinds_;
  core::Pool* pool_ = nullptr;
};

}  // namespace furl::insert
