// The operands that a reducing flow of one task has had so far.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include <furl/detail/reductions.hpp>

#include "core/formulas.hpp"

namespace furl::core {

/// Any number of threads may add operands at once. The operation runs with no lock held.
class Gathering {
 public:
  /// A datum that owns a new gathering, so that a frame that is dropped frees it like any tile.
  /// It has the operands' extent, for the policies that ask before the task has run.
  static detail::Handle make(const detail::Task& task, const detail::Reducer& reducer);
  static Gathering& in(const detail::Datum& datum);

  void add_sent(const detail::Sender& sender, detail::Handle operand);
  /// After all that are sent.
  void add_element(detail::Handle operand);
  /// A datum that nobody else holds, or none if all operands were NULL.
  detail::Handle take_result();

  [[nodiscard]] Index arrived() const;

 private:
  using Lock = std::unique_lock<std::mutex>;
  /// A sender's class, its flow, and then its key.
  using Source = std::vector<Index>;

  Gathering(const detail::Task& task, const detail::Reducer& reducer, detail::Extent& extent);

  // All that take a Lock need it held.
  Lock lock();
  void read_inputs();
  Index admit(const detail::Sender& sender);
  void add(Lock& lock, Index position, detail::Handle operand);
  void check_extent(const detail::Extent& extent);
  void fold_at_once(Lock& lock, detail::Handle operand);
  void fold_in_order(Lock& lock);
  [[nodiscard]] detail::Handle fold(detail::Handle left, detail::Handle right) const;
  [[nodiscard]] const detail::FlowInfo& flow() const;
  [[noreturn]] void refuse(const std::string& problem) const;

  const detail::Graph& graph_;
  const TaskId task_;
  const detail::Reducer reducer_;

  mutable std::mutex lock_;  ///< Guards the rest.
  detail::Extent& extent_;   ///< The owning datum's. Empty until an operand has data.
  bool knows_inputs_ = false;
  bool has_input_ = false;
  Index awaited_ = 0;
  Index arrived_ = 0;
  /// The hashes of the senders that are awaited, less those that have sent. With no memory for
  /// each, that shows whether one has sent in another's place.
  std::uint64_t balance_ = 0;
  detail::Handle partial_;  ///< Empty while a thread folds it.

  // Only for a fixed order. A position counts the tasks and elements that the inputs name.
  std::multimap<Source, Index> positions_;  ///< Of the senders that have yet to send.
  std::map<Index, detail::Handle> early_;
  Index next_ = 0;
  bool is_folding_ = false;
};

}  // namespace furl::core
