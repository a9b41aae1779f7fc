#include "sim/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <system_error>

#include <furl/error.hpp>

#include "core/configuration.hpp"
#include "core/json_file.hpp"
#include "model/work.hpp"

namespace furl::sim {
namespace {

using Json = nlohmann::json;

constexpr int version = 1;
constexpr std::size_t most_mebibytes = 1;

// A value, and the way to it for messages.
struct Field {
  const Json& json;
  std::string path;

  [[noreturn]] void refuse(std::string_view expected) const {
    throw Error(
        fmt::format("{} must be {}, not {}", path.empty() ? "it" : path, expected,
                    json.is_structured() ? std::string("an ") + json.type_name() : json.dump()));
  }

  [[nodiscard]] Field child(const std::string& name, const Json& value) const {
    return {value, path.empty() ? name : path + "." + name};
  }

  void for_each(const auto& visit) const {
    if (!json.is_object()) refuse("an object");
    for (const auto& [name, value] : json.items()) visit(name, child(name, value));
  }

  // A misspelt name would silently make a bus free.
  void allow(std::initializer_list<std::string_view> names) const {
    for_each([&](const std::string& name, const Field& field) {
      if (name == "description" || std::ranges::count(names, name) > 0) return;
      throw Error(fmt::format("{} is unknown; the fields there are {}", field.path,
                              fmt::join(names, ", ")));
    });
  }

  [[nodiscard]] std::optional<Field> find(const std::string& name) const {
    if (!json.contains(name)) return std::nullopt;
    return child(name, json.at(name));
  }

  [[nodiscard]] Field at(const std::string& name) const {
    if (!json.contains(name)) throw Error(child(name, json).path + " is missing");
    return child(name, json.at(name));
  }

  [[nodiscard]] double amount(bool may_be_zero = false) const {
    const double value = json.is_number() ? json.get<double>() : -1;
    if ((value >= 1e-30 && value <= 1e30) || (may_be_zero && value == 0)) return value;
    refuse(may_be_zero ? "a number from 0 on" : "a number above 0");
  }

  [[nodiscard]] Index count(Index least, Index most) const {
    const double value = json.is_number() ? json.get<double>() : -1;
    if (value >= static_cast<double>(least) && value <= static_cast<double>(most) &&
        value == std::floor(value)) {
      return static_cast<Index>(value);
    }
    refuse(fmt::format("a whole number from {} to {}", least, most));
  }
};

Rates read_rates(const Field& field) {
  if (!field.json.is_object()) return {{{1, field.amount()}}};
  Rates rates;
  field.for_each([&](const std::string& name, const Field& rate) {
    int side = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), side);
    if (error != std::errc{} || *end != '\0' || side < 1) {
      throw Error(fmt::format("{} is not the side of a tile, such as \"256\"", rate.path));
    }
    rates.by_side[side] = rate.amount();
  });
  if (rates.by_side.empty()) throw Error(field.path + " has no rate");
  return rates;
}

Architecture read_architecture(const Field& field, Index least_workers, Index most_workers) {
  Architecture result{static_cast<int>(field.at("workers").count(least_workers, most_workers))};
  if (const auto rates = field.find("gflops")) {
    rates->for_each([&](const std::string& kernel, const Field& rate) {
      result.gflops[kernel] = read_rates(rate);
    });
  }
  if (const auto times = field.find("seconds")) {
    times->for_each([&](const std::string& kernel, const Field& time) {
      result.seconds[kernel] = time.amount(true);
    });
  }
  if (const auto models = field.find("models")) {
    if (!models->json.is_string()) models->refuse("the name of an architecture in the models");
    result.models = models->json.get<std::string>();
  }
  return result;
}

model::Link read_link(const Field& field) {
  field.allow({"latency_seconds", "bytes_per_second"});
  return {field.at("latency_seconds").amount(true), field.at("bytes_per_second").amount()};
}

void read_gpus(const Field& field, Machine& machine) {
  field.allow({"workers", "gflops", "seconds", "models", "memory_bytes", "bus"});
  machine.gpu = read_architecture(field, 0, core::most_gpus);
  if (const auto bytes = field.find("memory_bytes")) {
    machine.gpu_memory_bytes = bytes->count(1, Index{1} << 60);
  }
  if (const auto bus = field.find("bus")) machine.bus = read_link(*bus);
}

Machine from_json(const Field& whole, const std::string& name) {
  if (const auto given = whole.find("version"); given && given->count(1, 1 << 30) > version) {
    throw Error(
        fmt::format("it has version {}, and this Furl reads {}", given->json.dump(), version));
  }
  whole.allow({"version", "architectures", "nodes", "network"});
  const Field architectures = whole.at("architectures");
  architectures.allow({"cpu", "gpu"});
  const Field cpu = architectures.at("cpu");
  cpu.allow({"workers", "gflops", "seconds", "models"});
  Machine machine{name, read_architecture(cpu, 1, 4096)};
  if (const auto gpu = architectures.find("gpu")) read_gpus(*gpu, machine);
  if (const auto nodes = whole.find("nodes"))
    machine.nodes = static_cast<int>(nodes->count(1, 65536));
  if (const auto network = whole.find("network")) machine.network = read_link(*network);
  return machine;
}

}  // namespace

double Rates::at(double side) const {
  const auto above = by_side.lower_bound(side);
  if (above == by_side.begin()) return above->second;
  const auto below = std::prev(above);
  if (above == by_side.end()) return below->second;
  return std::lerp(below->second, above->second,
                   std::log(side / below->first) / std::log(above->first / below->first));
}

Machine read_machine(const std::string& path, int own_cores) try {
  if (path == "this") return {"this machine", {.workers = own_cores, .models = model::one_core}};
  if (std::filesystem::is_directory(path)) throw Error("it is a folder");
  const Json json = core::read_json(path, most_mebibytes);
  return from_json({json, ""}, path);
} catch (const Json::exception& error) {
  // What comes before is the exception's own name, in brackets.
  const std::string_view what = error.what();
  throw Error(fmt::format("the machine {} is not JSON:{}", path, what.substr(what.find(']') + 1)));
} catch (const std::exception& error) {
  throw Error(fmt::format("cannot read the machine {}: {}", path, error.what()));
}

}  // namespace furl::sim
