// A Recorder's events in Chrome's trace format, which Perfetto opens. See docs/tracing.md.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <nlohmann/json.hpp>

#include "trace/recorder.hpp"

namespace furl::trace {
namespace {

constexpr std::size_t piece_bytes = 1 << 20;
constexpr std::array<std::string_view, 8> categories{"",        "finish",  "member",   "split",
                                                     "arrival", "message", "transfer", "graph"};

// Without the quotes.
std::string escaped(const std::string& text) {
  using Json = nlohmann::json;
  const std::string quoted = Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
  return quoted.substr(1, quoted.size() - 2);
}

class Writer {
 public:
  Writer(int rank, int first_track, int tracks, const Timeline& timeline,
         std::span<const Label> labels)
      : rank_(rank), first_track_(first_track), next_lane_(tracks), timeline_(timeline) {
    for (const Label& label : labels) names_.push_back(escaped(label.name));
    put(R"(,{0}{{"ph":"M","pid":{1},"name":"process_name","args":{{"name":"rank {1}"}}}})", '\n',
        rank);
  }

  fmt::memory_buffer text;

  void begin(const Stream& stream) {
    stream_ = &stream;
    lanes_.clear();
    if (stream.name().starts_with("worker") || stream.name().starts_with("GPU")) open_lane();
  }

  void add(const Event& event) {
    const std::int64_t start = timeline_.at(event.start);
    const std::int64_t end = std::max(timeline_.at(event.end), start);
    const int track = track_for(start, end);
    put(FMT_COMPILE(",\n{{\"ph\":\"X\",\"pid\":{},\"tid\":{},\"ts\":"), rank_, track);
    put_microseconds(start);
    put_text(",\"dur\":");
    put_microseconds(end - start);
    put_text(",\"name\":");
    put_name(event.name);
    if (event.kind != Kind::task)
      put(R"(,"cat":"{}")", categories.at(static_cast<int>(event.kind)));
    put_arguments(event, start);
    put_text("}");
  }

 private:
  struct Lane {
    int track;
    std::int64_t free_at;
  };

  template <typename Pattern, typename... Values>
  void put(const Pattern& pattern, const Values&... values) {
    if constexpr (std::is_array_v<Pattern>) {
      fmt::format_to(std::back_inserter(text), fmt::runtime(pattern), values...);
    } else {
      fmt::format_to(fmt::appender(text), pattern, values...);
    }
  }
  void put_text(std::string_view more) { text.append(more); }

  void put_microseconds(std::int64_t nanoseconds) {
    const std::int64_t time = std::max<std::int64_t>(nanoseconds, 0);
    put(FMT_COMPILE("{}.{:03}"), time / 1000, time % 1000);
  }

  void put_name(const Name& name) {
    put_text("\"");
    put_text(names_[name.label]);
    for (const Index& value : name.key) {
      put(FMT_COMPILE("{}{}"), &value == name.key.data() ? "(" : ", ", value);
    }
    put_text(name.key.empty() ? "\"" : ")\"");
  }

  void put_arguments(const Event& event, std::int64_t start) {
    const std::uint64_t cause = event.cause_or_bytes;
    if (moves_bytes(event.kind)) return put(R"(,"args":{{"bytes":{}}})", event.cause_or_bytes);
    if (cause == 0 && event.parent.label == 0) return;
    put_text(",\"args\":{");
    if (cause != 0) {
      put_text("\"wait\":");
      put_microseconds(start - timeline_.at(Cause::time_of(cause, event.start)));
      const int from = Cause::track_of(cause);
      if (from != stream_->track()) put(FMT_COMPILE(",\"from\":{}"), first_track_ + from);
    }
    if (event.parent.label != 0) {
      put_text(cause != 0 ? ",\"parent\":" : "\"parent\":");
      put_name(event.parent);
    }
    put_text("}");
  }

  Lane& open_lane() {
    const int track = first_track_ + (lanes_.empty() ? stream_->track() : next_lane_++);
    put(R"(,{0}{{"ph":"M","pid":{1},"tid":{2},"name":"thread_name","args":{{"name":"{3}"}}}})"
        R"(,{0}{{"ph":"M","pid":{1},"tid":{2},"name":"thread_sort_index","args":{{"sort_index":{4}}}}})",
        '\n', rank_, track, stream_->name(), first_track_ + stream_->track());
    return lanes_.emplace_back(Lane{track, 0});
  }

  // Slices of one track must not overlap.
  int track_for(std::int64_t start, std::int64_t end) {
    const auto free = std::ranges::find_if(
        lanes_, [&](const Lane& lane) { return !stream_->overlaps() || lane.free_at <= start; });
    Lane& lane = free != lanes_.end() ? *free : open_lane();
    lane.free_at = end;
    return lane.track;
  }

  const int rank_;
  const int first_track_;
  int next_lane_;
  const Timeline timeline_;
  std::vector<std::string> names_;
  const Stream* stream_ = nullptr;
  std::vector<Lane> lanes_;
};

}  // namespace

void Recorder::write_json(int rank, int first_track, const Timeline& timeline,
                          const std::function<void(std::string_view)>& take) {
  Writer writer(rank, first_track, static_cast<int>(streams_.size()), timeline, labels_);
  const auto hand_over = [&] {
    take({writer.text.data(), writer.text.size()});
    writer.text.clear();
  };
  for (Stream& stream : streams_) {
    writer.begin(stream);
    stream.for_each([&](std::uint32_t label) { return labels_[label].parameters; },
                    [&](const Event& event) {
                      writer.add(event);
                      if (writer.text.size() >= piece_bytes) hand_over();
                    });
  }
  hand_over();
}

}  // namespace furl::trace
