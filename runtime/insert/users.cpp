#include "insert/users.hpp"

namespace furl::insert {

// It leaves room for three times as many, so that an entry costs constant time.
void ReadLog::drop_finished() {
  first_ += std::ssize(entries_);
  std::erase_if(entries_, [](const Entry& entry) {
    return !entry.reader.is_pending() || entry.reader.serial <= entry.users->cleared_at;
  });
  for (Index number = first_; Entry & entry : entries_) {
    entry.previous = std::exchange(entry.users->last_read, number++);
  }
  constexpr std::size_t least_entries = 1024;
  entries_.reserve(std::max(4 * entries_.size(), least_entries));
}

}  // namespace furl::insert
