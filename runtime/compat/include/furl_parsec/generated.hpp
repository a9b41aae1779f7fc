// What the C++ half of a PaRSEC file calls. It sees none of PaRSEC's types and macros.
#pragma once

#include <furl_parsec/generated.h>

#include <cstdint>
#include <string>
#include <vector>

#include <furl/detail/generated.hpp>

struct parsec_data_collection_s;
struct parsec_data_s;

namespace furl::compat {

struct Layout;
struct Region;
/// One run of a taskpool.
class Run;

/// A dependency's `type`, `layout`, `count` and `displ`, or the same with `_remote` or `_data`.
struct Shape {
  bool is_given = false;
  Index slot = 0;      ///< The address of an arena datatype, or 0.
  Index datatype = 0;  ///< A datatype's handle, or 0.
  Index count = 1;
  Index offset_bytes = 0;
};

struct Shapes {
  Shape local{};
  Shape remote{};
  Shape data{};
};

parsec_taskpool_s* taskpool_of(const Run& run);
/// The address of the taskpool's slot with that number.
Index slot(const Run& run, int number);

/// A parsec_data_collection_t, with the interface in furl/detail/collections.hpp.
class Collection {
 public:
  /// `source` may be null if no task uses it.
  Collection(const Run& run, const char* name, parsec_data_collection_s* source);

  [[nodiscard]] Context& context() const;
  [[nodiscard]] static std::string describe() { return "a collection"; }
  [[nodiscard]] static Index next_local(int /*dimension*/, Index i) { return i; }

  template <typename... I>
  [[nodiscard]] int rank_of(I... indices) const {
    if (rank_of_ == nullptr) refuse("has no rank_of", {});
    const std::uint32_t owner = rank_of_(source_, static_cast<int>(indices)...);
    if (owner == own_rank_) return rank_;
    if (owner >= ranks_) refuse_owner(owner, {indices...});
    return static_cast<int>(owner);
  }

  template <typename... I>
  [[nodiscard]] detail::Element& element(I... indices) const {
    if (rank_of_ != nullptr && rank_of(indices...) != rank_) {
      refuse("lives on another rank, and nothing fetches it", {indices...});
    }
    if (data_of_ == nullptr) refuse("has no data_of", {});
    parsec_data_s* const data = data_of_(source_, static_cast<int>(indices)...);
    if (data == nullptr) refuse("has no data: data_of gave NULL", {indices...});
    return element_of(*data);
  }

 private:
  using Indices = std::initializer_list<Index>;
  detail::Element& element_of(parsec_data_s& data) const;
  [[noreturn]] void refuse(const std::string& problem, Indices indices) const;
  [[noreturn]] void refuse_owner(std::uint32_t owner, Indices indices) const;

  const Run* run_;
  const char* name_;
  parsec_data_collection_s* source_;
  std::uint32_t (*rank_of_)(parsec_data_collection_s*, ...) = nullptr;
  parsec_data_s* (*data_of_)(parsec_data_collection_s*, ...) = nullptr;
  int rank_ = 0;
  std::uint32_t own_rank_ = 0;  ///< What the collection calls this rank.
  std::uint32_t ranks_ = 0;
};

/// `<- A(i)`, `<- NEW` and `-> A(i)`.
detail::Handle read(Run& run, detail::Element& element, const Shapes& shapes);
detail::Handle fresh(Run& run, const Shapes& shapes);
void write_back(Run& run, const detail::Worker& worker, detail::Element& element,
                const detail::Handle& data, const Shapes& shapes);
/// What a write-back takes to another rank.
detail::Handle pack_for_write_back(Run& run, const detail::Worker& worker,
                                   const detail::Handle& data, const Shapes& shapes);

/// Runs a body. False if it is to run again or not at all: the task is then no longer the caller's.
bool execute(Run& run, detail::Worker& worker, detail::Task& task, int (*body)(furl_parsec_call*),
             int* locals);

/// The outputs of one flow that have the same shapes, while a task sends them. Successors that
/// ask for the same shape share one converted copy.
class Sender : public detail::Sender {
 public:
  Sender(const detail::Sender& origin, Run& run, detail::Worker& worker)
      : detail::Sender(origin), run_(run), worker_(worker) {}

  Shapes shapes;

  bool stays_here(int owner, const detail::Handle& data) {
    if (worker_.is_mine(owner)) return true;
    if (!worker_.is_receiving()) worker_.stays_here(owner, packed(data));
    return false;
  }

  /// What a successor with those shapes on its input gets.
  detail::Handle pass(detail::Handle& data, bool last_use, const Shapes& input) {
    has_arrived_ = true;
    const bool converts = worker_.is_receiving() || shapes.local.is_given || input.local.is_given;
    return converts && data ? converted(data, input) : data.pass(last_use);
  }

  /// Call it last. A guard that is not the same on all ranks would lose the edge in silence.
  void check_arrival() const {
    if (worker_.is_receiving() && !has_arrived_) refuse_lost_edge();
  }

 private:
  struct Made {
    const detail::Datum* source;
    // The part of it that was copied:
    const Layout* layout;
    Index offset_bytes;
    Index size_bytes;
    detail::Handle copy;
  };

  const detail::Handle& packed(const detail::Handle& data);
  detail::Handle unpacked(const detail::Handle& message, const Shapes& input);
  detail::Handle converted(const detail::Handle& data, const Shapes& input);
  detail::Handle shared(const detail::Handle& data, const Region& from, const Region& to);
  [[noreturn]] static void refuse_lost_edge();

  Run& run_;
  detail::Worker& worker_;
  bool has_arrived_ = false;
  detail::Handle packed_;
  std::vector<Made> copies_;
};

}  // namespace furl::compat
