#include "core/faults.hpp"

#include <charconv>
#include <vector>

#include "core/report.hpp"
#include "core/settings.hpp"

namespace fake_gpu {
namespace {

struct Fault {
  std::string name;
  bool every = false;
  std::int64_t countdown = 1;
};

Fault parse_fault(const std::string& what) {
  const std::size_t colon = what.find(':');
  Fault fault{.name = what.substr(0, colon)};
  if (fault.name.ends_with("_v2")) fault.name.resize(fault.name.size() - 3);
  if (colon == std::string::npos) return fault;
  fault.every = what.substr(colon) == ":every";
  if (fault.every) return fault;
  const char* end = what.data() + what.size();
  const auto [stop, error] = std::from_chars(what.data() + colon + 1, end, fault.countdown);
  if (error != std::errc() || stop != end || fault.countdown < 1) {
    violation("'{}' needs a positive number or 'every' after the colon", what);
  }
  return fault;
}

Fault parse_ignored(const std::string& what) {
  if (what == "event-waits" || what == "event-queries") return {.name = what, .every = true};
  Fault fault = parse_fault(what);
  if (fault.name != "write-back") {
    violation("only event-waits, event-queries and write-back can be ignored, not '{}'", what);
  }
  return fault;
}

struct Faults {
  Faults() {
    for (const auto& what : settings().failures) failures.push_back(parse_fault(what));
    for (const auto& what : settings().ignored) ignored.push_back(parse_ignored(what));
  }

  std::vector<Fault> failures;
  std::vector<Fault> ignored;
};

bool strikes(std::vector<Fault>& faults, std::string_view name) {
  bool struck = false;
  for (Fault& fault : faults) {
    if (fault.name == name && (fault.every || --fault.countdown == 0)) struck = true;
  }
  return struck;
}

}  // namespace

void add_failure(const std::string& what) {
  immortal<Faults>().failures.push_back(parse_fault(what));
}

void add_ignored(const std::string& what) {
  immortal<Faults>().ignored.push_back(parse_ignored(what));
}

void clear_faults() {
  immortal<Faults>().failures.clear();
  immortal<Faults>().ignored.clear();
}

bool fails_now(std::string_view name) { return strikes(immortal<Faults>().failures, name); }

bool ignored_now(std::string_view name) { return strikes(immortal<Faults>().ignored, name); }

}  // namespace fake_gpu
