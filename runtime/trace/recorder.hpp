// The tracks of one rank, and the names of what happens on them.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include <furl/detail/graph.hpp>

#include "trace/stream.hpp"

namespace furl::trace {

// The labels of transfers.
inline constexpr std::uint32_t to_gpu = 1;
inline constexpr std::uint32_t from_gpu = 2;
inline constexpr std::uint32_t between_gpus = 3;

struct Label {
  std::string graph;  ///< Empty for all but a task class.
  std::string name;
  std::size_t parameters = 0;

  bool operator==(const Label&) const = default;
};

/// Any thread may call it, except where noted.
class Recorder {
 public:
  /// Without a spool it only keeps totals.
  Recorder(Spool* spool, int cores);

  std::uint32_t label(const detail::GraphInfo& graph, const detail::ClassInfo& task_class);
  /// For a class whose table does not last.
  std::uint32_t label(const Label& label);

  Stream& worker(int index) { return *workers_[index]; }
  // Each call of these two opens a track.
  Stream& gpu_stream(int gpu, int stream);
  Stream& bus(int gpu, bool goes_in);
  // These two belong to whoever drives the network.
  Stream& arrivals() { return *arrivals_; }
  Stream& messages() { return *messages_; }
  void add_split(const Event& event);
  void add_graph(const detail::GraphInfo& graph, Ticks start, Ticks end);

  // Once nothing more is added.
  /// Gives the events as elements of a JSON array, in pieces. Each follows a comma. Tracks are
  /// numbered from `first_track`.
  void write_json(int rank, int first_track, const Timeline& timeline,
                  const std::function<void(std::string_view)>& take);
  /// Where the time went, of `seconds` in which graphs ran.
  [[nodiscard]] std::string summary(double seconds, double seconds_per_tick) const;

 private:
  Stream& open(const std::string& name, const std::string& device, bool overlaps = false);

  Spool* spool_;
  std::mutex lock_;
  std::deque<Stream> streams_;
  std::vector<std::string> devices_;  ///< For each stream: what runs its tasks, if anything does.
  std::vector<Stream*> workers_;
  Stream* graphs_;
  Stream* splits_;
  Stream* arrivals_;
  Stream* messages_;
  std::vector<Label> labels_{{}, {"", "to GPU"}, {"", "from GPU"}, {"", "between GPUs"}};
  std::map<const void*, std::uint32_t> numbers_;  ///< By the table of a class or a graph.
};

}  // namespace furl::trace
