#include "tune/findings.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace furl::la::tool {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view search_columns = "{:9}{:>6}  {:15}{:>6}  {:29}{}\n";
constexpr std::string_view gain_columns = "{:16}{:>6}{:>17}{:>15}  {}\n";

std::string percent(double speedup) { return fmt::format("{:+.1f}%", 100 * (speedup - 1)); }

std::string outcome(const Finding& finding) {
  if (finding.chosen != finding.usual) {
    return fmt::format("{}, {}", finding.chosen, percent(finding.speedup));
  }
  if (finding.candidates.size() == 1) return "the default: nothing else to try";
  return finding.trials > 0 ? "the default" : "the default: no time";
}

std::string table_row(const Gain& gain) {
  return fmt::format(gain_columns, gain.routine + (gain.on_gpus ? " on GPUs" : ""), gain.order,
                     fmt::format("{:.1f}", gain.usual_gflops),
                     fmt::format("{:.1f}", gain.usual_gflops * gain.speedup),
                     gain.pairs == 0
                         ? "unchanged"
                         : fmt::format("{} over {} pairs", percent(gain.speedup), gain.pairs));
}

Json as_json(const Finding& finding) {
  Json json{{"routine", finding.routine}, {"parameter", finding.parameter}};
  if (finding.order > 0) json["n"] = finding.order;
  json["default"] = finding.usual;
  json["chosen"] = finding.chosen;
  json["speedup"] = finding.speedup;
  json["trials"] = finding.trials;
  json["candidates"] = finding.candidates;
  json["rejected"] = finding.rejected;
  return json;
}

Json as_json(const Gain& gain) {
  return {{"routine", gain.routine},
          {"n", gain.order},
          {"on_gpus", gain.on_gpus},
          {"default_gflops", gain.usual_gflops},
          {"tuned_gflops", gain.usual_gflops * gain.speedup},
          {"pairs", gain.pairs}};
}

}  // namespace

std::string table_heading() {
  return fmt::format(search_columns, "Work", "N", "Parameter", "Runs", "Default", "Chosen");
}

std::string table_row(const Finding& finding) {
  std::string text = fmt::format(
      search_columns, finding.routine, finding.order > 0 ? std::to_string(finding.order) : "",
      finding.parameter, finding.trials, finding.usual, outcome(finding));
  for (const std::string& one : finding.rejected) text += "  FAILED its check: " + one + "\n";
  return text;
}

std::string summary(const Findings& findings, const std::string& path) {
  std::string text = "\n";
  if (!findings.gains.empty()) {
    text += fmt::format(gain_columns, "Routine", "N", "Default GFlop/s", "Tuned GFlop/s", "Gain");
    for (const Gain& gain : findings.gains) text += table_row(gain);
    text += "\n";
  }
  return text + fmt::format("Tuned in {:.0f} s, with threads: {}, GPUs: {}. The profile is {}\n",
                            findings.seconds, findings.threads, findings.gpus, path);
}

std::string as_json(const Findings& findings, const std::string& path) {
  Json json{{"profile", path},           {"threads", findings.threads},
            {"gpus", findings.gpus},     {"seconds", findings.seconds},
            {"searches", Json::array()}, {"gains", Json::array()}};
  for (const Finding& finding : findings.searches) json["searches"].push_back(as_json(finding));
  for (const Gain& gain : findings.gains) json["gains"].push_back(as_json(gain));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace furl::la::tool
