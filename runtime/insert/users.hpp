// The tasks that a new user of a value must follow.
#pragma once

#include <vector>

#include "insert/node.hpp"

namespace furl::insert {

struct Users {
  NodeRef writer{};
  /// The newest entry in the ReadLog of those who have read since.
  Index last_read = -1;
  Index cleared_at = 0;  ///< The serial of the node that followed all readers before it.

  /// For a node that follows all users so far, or makes a new value elsewhere.
  void set_writer(const NodeRef& node) { *this = {node, -1, node.serial}; }
};

/// The readers of all values, in one list. A list for each would keep its longest length after the
/// tile's last use, which for a factorisation adds up to the size of its graph.
class ReadLog {
 public:
  void add(Users& users, const NodeRef& reader) {
    if (entries_.size() == entries_.capacity()) [[unlikely]] {
      drop_finished();
    }
    Entry& entry = entries_.emplace_back();
    entry.reader = reader;
    entry.users = &users;
    entry.previous = std::exchange(users.last_read, first_ + std::ssize(entries_) - 1);
  }

  /// False if there was none. Some that have finished may be left out.
  template <typename F>
  bool for_each_reader(const Users& users, F visit) const {
    for (Index at = users.last_read; at >= first_; at = entries_[at - first_].previous) {
      visit(entries_[at - first_].reader);
    }
    return users.last_read >= first_;
  }

 private:
  struct Entry {
    NodeRef reader;
    Users* users;
    Index previous;
  };

  void drop_finished();

  std::vector<Entry> entries_;
  Index first_ = 0;  ///< Entries are numbered on and on, so that old numbers need not be found.
};

}  // namespace furl::insert
