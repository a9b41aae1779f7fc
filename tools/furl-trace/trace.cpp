#include "trace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <system_error>

namespace furl::trace_tool {
namespace {

using Json = nlohmann::json;

constexpr int version = 1;
constexpr std::size_t names_block_bytes = 1 << 20;

// Neither XML nor a terminal takes these as text.
std::string without_controls(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return text;
}

Nanoseconds nanoseconds(const Json& microseconds) {
  const auto value = microseconds.get<double>();
  if (!(value >= 0 && value < 1e15)) throw std::runtime_error("a time is " + microseconds.dump());
  return std::llround(1000 * value);
}

Kind kind_of(const Json& event) {
  constexpr std::array<std::string_view, 8> categories{"",        "finish",  "member",   "split",
                                                       "arrival", "message", "transfer", "graph"};
  const std::string category = event.value("cat", "");
  const auto* const found = std::ranges::find(categories, category);
  if (found == categories.end()) throw std::runtime_error("no event is a " + event["cat"].dump());
  return static_cast<Kind>(found - categories.begin());
}

const char* keep(Trace& trace, const std::string& name) {
  if (trace.names.empty() ||
      trace.names.back().size() + name.size() >= trace.names.back().capacity()) {
    trace.names.emplace_back().reserve(names_block_bytes + name.size());
  }
  std::string& block = trace.names.back();
  const char* const start = block.data() + block.size();
  block.append(name).push_back('\0');
  return start;
}

void add(Trace& trace, const Json& event) {
  const auto& phase = event.at("ph").get_ref<const std::string&>();
  if (!event.contains("tid") || (phase != "M" && phase != "X")) return;
  const TrackId id{event.at("pid"), event.at("tid")};
  Track& track = trace.tracks[id];
  if (phase == "M") {
    if (event.at("name") == "thread_name")
      track.name = without_controls(event.at("args").at("name"));
    if (event.at("name") == "thread_sort_index") track.order = event.at("args").at("sort_index");
    return;
  }
  const Nanoseconds start = nanoseconds(event.at("ts"));
  Slice slice{start,     start + nanoseconds(event.at("dur")),
              -1,        keep(trace, without_controls(event.at("name"))),
              id.second, kind_of(event)};
  if (const auto arguments = event.find("args"); arguments != event.end()) {
    if (arguments->contains("wait")) slice.wait = nanoseconds(arguments->at("wait"));
    slice.from = arguments->value("from", slice.from);
  }
  track.slices.push_back(slice);
}

// Each event is dropped from the tree as soon as it has been read.
Trace parse(std::istream& file) {
  Trace trace;
  bool is_in_events = false;
  const auto take = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth == 1 && event == Json::parse_event_t::key) is_in_events = parsed == "traceEvents";
    if (!is_in_events || depth != 2 || event != Json::parse_event_t::object_end) return true;
    add(trace, parsed);
    return false;
  };
  const Json rest = Json::parse(file, take);
  const Json::json_pointer where("/otherData/furl_trace_version");
  if (!rest.is_object() || !rest.contains(where)) throw std::runtime_error("Furl did not write it");
  if (rest.at(where).get<int>() > version) {
    throw std::runtime_error(
        fmt::format("it has version {}, and this Furl reads {}", rest.at(where).dump(), version));
  }
  for (auto& [id, track] : trace.tracks) {
    if (std::ranges::is_sorted(track.slices, {}, &Slice::start)) continue;
    std::ranges::stable_sort(track.slices, {}, &Slice::start);
  }
  return trace;
}

}  // namespace

Trace read_trace(const std::string& path) try {
  if (std::filesystem::is_directory(path)) throw std::runtime_error("it is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(std::generic_category().message(errno));
  return parse(file);
} catch (const Json::exception& error) {
  // What comes before is the exception's own name, in brackets.
  const std::string_view what = error.what();
  throw std::runtime_error(fmt::format("{} is no trace:{}", path, what.substr(what.find(']') + 1)));
} catch (const std::exception& error) {
  throw std::runtime_error(fmt::format("cannot read the trace {}: {}", path, error.what()));
}

std::string time_text(double nanoseconds) {
  if (nanoseconds >= 1e9) return fmt::format("{:.4g} s", nanoseconds / 1e9);
  if (nanoseconds >= 1e6) return fmt::format("{:.4g} ms", nanoseconds / 1e6);
  return fmt::format("{:.4g} us", nanoseconds / 1e3);
}

}  // namespace furl::trace_tool
