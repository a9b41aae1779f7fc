// furl-trace: reports a trace's critical path, and draws it as a Gantt chart.
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cxxopts.hpp>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "../common/usage.hpp"
#include "gantt.hpp"

namespace furl::trace_tool {
namespace {

using tools::UsageError;

cxxopts::Options make_options() {
  cxxopts::Options options("furl-trace",
                           "Reports the critical path of the longest graph in a trace.");
  options.set_width(100);
  options.custom_help("TRACE.json [options]");
  auto add = options.add_options();
  add("o,output", "Draw a Gantt chart", cxxopts::value<std::string>(), "FILE.svg");
  add("graph", "Report and draw only the longest run of this graph", cxxopts::value<std::string>(),
      "NAME");
  add("tasks", "List the tasks of the critical path");
  add("h,help", "Print this");
  return options;
}

std::pair<Nanoseconds, Nanoseconds> span_of(const Trace& trace, const Slice& graph) {
  std::pair span(graph.start, graph.end);
  for (const auto& [id, track] : trace.tracks) {
    for (const Slice& slice : track.slices) {
      span = {std::min(span.first, slice.start), std::max(span.second, slice.end)};
    }
  }
  return span;
}

void write_file(const std::string& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  if (file << text << std::flush) return;
  const std::string cause = std::generic_category().message(errno);
  if (file.is_open() && std::filesystem::is_regular_file(path)) std::filesystem::remove(path);
  throw std::runtime_error(fmt::format("cannot write {}: {}", path, cause));
}

void run(int argc, const char* const* argv) {
  cxxopts::Options options = make_options();
  const cxxopts::ParseResult given = options.parse(argc, argv);
  if (given.count("help") > 0) return fmt::print("{}", options.help());
  if (given.unmatched().size() != 1) throw UsageError("name one trace");
  const auto word = [&](const char* name) {
    return given.count(name) > 0 ? std::optional(given[name].as<std::string>()) : std::nullopt;
  };
  const std::string& input = given.unmatched().front();
  const std::optional<std::string> output = word("output");
  const std::optional<std::string> name = word("graph");
  if (std::error_code ignored; output && std::filesystem::equivalent(input, *output, ignored)) {
    throw UsageError("the chart would replace the trace");
  }
  const Trace trace = read_trace(input);
  const Slice* const graph = longest_graph(trace, name);
  if (graph == nullptr) {
    throw std::runtime_error(
        fmt::format("no graph{} ran in {}", name ? " '" + *name + "'" : "", input));
  }
  const std::vector<Step> path = critical_path(trace, *graph);
  fmt::print("{}", describe(*graph, path, given.count("tasks") > 0));
  if (!output) return;
  const auto [first, last] = name ? std::pair(graph->start, graph->end) : span_of(trace, *graph);
  write_file(*output, gantt(trace, first, last, path));
}

}  // namespace
}  // namespace furl::trace_tool

int main(int argc, char** argv) {
  return furl::tools::exit_status_of<cxxopts::exceptions::exception>(
      "furl-trace", [&] { furl::trace_tool::run(argc, argv); });
}
