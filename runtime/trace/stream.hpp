// What happened on one track: a worker, a GPU's stream, a bus, or the network.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "trace/clock.hpp"
#include "trace/spool.hpp"

namespace furl::trace {

enum class Kind : std::uint8_t {
  task,      ///< A body, and the release of its successors.
  finish,    ///< That release alone, after nested graphs or write-backs to other ranks.
  member,    ///< A core's share in a parallel task that another began.
  split,     ///< From the first of a task's nested graphs to the end of the last.
  arrival,   ///< The release of another rank's task's successors here.
  message,   ///< A tile on its way from another rank.
  transfer,  ///< A tile on a bus.
  graph,     ///< From the start of a taskpool to its end.
};

inline bool moves_bytes(Kind kind) { return kind == Kind::message || kind == Kind::transfer; }

/// A task, or a kind of transfer. See Recorder::label().
struct Name {
  std::uint32_t label = 0;
  std::span<const Index> key{};
};

/// When, and on which track, a task was made ready. 0 for a start-up task.
struct Cause {
  static constexpr int track_bits = 14;

  static std::uint64_t pack(int track, Ticks time) { return time << track_bits | (track + 1); }
  static int track_of(std::uint64_t cause) {
    return static_cast<int>(cause % (1 << track_bits)) - 1;
  }
  /// The time lacks its top bits, which are those of the task's start unless it waited for days.
  static Ticks time_of(std::uint64_t cause, Ticks start) {
    const std::uint64_t lead = (start << track_bits) - (cause >> track_bits << track_bits);
    return start - std::max<std::int64_t>(static_cast<std::int64_t>(lead) >> track_bits, 0);
  }
};

struct Event {
  Kind kind;
  Name name;
  Name parent;  ///< Of a nested task. Otherwise its label is 0.
  Ticks start;
  Ticks end;
  std::uint64_t cause_or_bytes;
};

struct Totals {
  Index count = 0;
  Ticks ticks = 0;
  Index bytes = 0;
};

/// One thread at a time may add to it, in the order of the events' ends.
class alignas(64) Stream {
 public:
  /// Without a spool it only keeps totals. If its events may overlap, they are shown in lanes.
  Stream(std::string name, int track, bool overlaps, Spool* spool)
      : name_(std::move(name)), track_(track), overlaps_(overlaps), spool_(spool) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int track() const { return track_; }
  [[nodiscard]] bool overlaps() const { return overlaps_; }
  /// By label.
  [[nodiscard]] const std::vector<Totals>& totals() const { return totals_; }
  [[nodiscard]] std::uint64_t cause_at(Ticks time) const { return Cause::pack(track_, time); }

  void add(const Event& event) {
    if (event.name.label >= totals_.size()) totals_.resize(event.name.label + 1);
    Totals& totals = totals_[event.name.label];
    totals.count += event.kind == Kind::finish || event.kind == Kind::member ? 0 : 1;
    totals.ticks += event.end - event.start;
    if (moves_bytes(event.kind)) totals.bytes += static_cast<Index>(event.cause_or_bytes);
    if (spool_ != nullptr) write(event);
  }

  /// `parameters` gives the length of a label's key.
  template <typename Parameters, typename Visit>
  void for_each(const Parameters& parameters, const Visit& visit) {
    flush();
    for (const Spool::Block& block : blocks_) {
      const std::vector<std::uint64_t> words = spool_->read(block);
      for (const std::uint64_t* at = words.data(); at != words.data() + words.size();) {
        const auto label = static_cast<std::uint32_t>(at[0] >> 8 & label_mask);
        const auto parent = static_cast<std::uint32_t>(at[0] >> (8 + label_bits));
        const std::span key(reinterpret_cast<const Index*>(at + header_words), parameters(label));
        const std::span parent_key(key.data() + key.size(), parameters(parent));
        visit(Event{
            static_cast<Kind>(at[0]), {label, key}, {parent, parent_key}, at[1], at[2], at[3]});
        at += header_words + key.size() + parent_key.size();
      }
    }
  }

 private:
  static constexpr std::size_t header_words = 4;
  static constexpr std::size_t block_words = 1 << 14;
  static constexpr int label_bits = 28;
  static constexpr std::uint64_t label_mask = (1 << label_bits) - 1;

  void write(const Event& event) {
    const std::size_t words = header_words + event.name.key.size() + event.parent.key.size();
    if (used_ + words > buffer_.size()) [[unlikely]] {
      make_room(words);
    }
    std::uint64_t* at = buffer_.data() + used_;
    used_ += words;
    *at++ = (std::uint64_t{event.parent.label} << label_bits | event.name.label) << 8 |
            static_cast<std::uint64_t>(event.kind);
    *at++ = event.start;
    *at++ = event.end;
    *at++ = event.cause_or_bytes;
    for (const Index value : event.name.key) *at++ = value;
    for (const Index value : event.parent.key) *at++ = value;
  }

  // The buffer starts small, since a simulated cluster has thousands.
  [[gnu::noinline]] void make_room(std::size_t words) {
    if (buffer_.size() >= block_words) flush();
    buffer_.resize(std::max(std::min(2 * buffer_.size(), block_words), used_ + words));
  }

  void flush() {
    if (used_ > 0) blocks_.push_back(spool_->write(std::span(buffer_).first(used_)));
    used_ = 0;
  }

  std::string name_;
  int track_;
  bool overlaps_;
  Spool* spool_;
  std::vector<Totals> totals_;
  std::vector<std::uint64_t> buffer_;
  std::size_t used_ = 0;
  std::vector<Spool::Block> blocks_;
};

}  // namespace furl::trace
