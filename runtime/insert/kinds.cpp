#include "insert/kinds.hpp"

#include <fmt/core.h>

#include <furl/error.hpp>

#include "core/engine.hpp"
#include "core/pool.hpp"
#include "insert/steps.hpp"

namespace furl::insert {
namespace {

using detail::Mode;

// Traces know a graph by the address of its table, and one inserter may have another's. They all
// have one name, so that does no harm.
detail::GraphInfo graph_of(std::span<const detail::ClassInfo> classes) {
  return {.name = "inserted",
          .file = "inserted tasks",
          .classes = classes,
          .sign = [](void* /*graph*/, detail::Signature& /*sizes*/) {},
          .spelling = [] { return ""; },
          .is_open_ended = true};
}

}  // namespace

Kinds::Kinds(const detail::BodyType& of_sends, int send_key_words)
    : classes_(most), graph_(graph_of(classes_)) {
  describe(of_sends, "send", true).steps.release = steps::release_send;
  classes_.front().parameters = send_key_words;
  classes_.front().receive = steps::receive;
}

void Kinds::open(core::Pool& pool) {
  pool_ = &pool;
  enter(sends());
}

Kind& Kinds::describe(const detail::BodyType& body_type, std::string_view name, bool is_errand) {
  if (kinds_.size() == most) {
    throw Error(
        fmt::format("there are more than {} kinds of task; a name such as '{}' should tell "
                    "the kind, and not the task",
                    most, name));
  }
  Kind& kind = *kinds_.emplace_back(new Kind{&body_type, std::string(name), is_errand});
  for (const Mode mode : body_type.modes) {
    kind.flows.push_back({.name = "", .line = 0, .writes = mode != Mode::read, .in_place = true});
    kind.reduces |= steps::is_partial(mode);
  }
  kind.steps = steps::of(body_type);
  detail::ClassInfo& info = classes_[kinds_.size() - 1];
  info.name = kind.name.c_str();
  info.kernel = info.name;
  info.parameters = 1;
  info.flows = kind.flows;
  info.data_flows = static_cast<int>(kind.flows.size());
  info.has_priority = true;
  // It is asked only for the sizes of tiles that a task lacks, and then there are none.
  info.inspect = [](void* /*graph*/, detail::Inspector& /*inspector*/, const Index* /*key*/) {};
  info.steps = &kind.steps;
  return kind;
}

void Kinds::enter(Kind& kind) {
  const std::size_t index = kinds_.size() - 1;
  detail::ClassInfo& info = classes_[index];
  const bool may_wait = &kind == &sends() || pool_->devices != nullptr;
  if (!may_wait && kind.body_type->on_core != nullptr) info.run = steps::run;
  kind.type = &pool_->classes[index];
  kind.type->info = &info;
  kind.type->pool = pool_;
  kind.type->frame_lines = steps::frame_lines(info);
  if (trace::Recorder* const recorder = pool_->engine.recorder()) {
    kind.type->label =
        recorder->label({graph_.name, kind.name, static_cast<std::size_t>(info.parameters)});
  }
}

}  // namespace furl::insert
