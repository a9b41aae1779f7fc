#include "tuning/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <system_error>

#include <furl/error.hpp>

namespace furl::la::tuning {
namespace {

using Json = nlohmann::ordered_json;

// Every later release must read this version. A new field or a wider range needs a new one.
constexpr int version = 1;
constexpr std::size_t most_bytes = 16 << 10;

// The format, for reading and for writing: each field with its name and range.
void visit_correction(const std::string& name, auto& correction, auto& visit) {
  visit(name + "_scale", correction.scale, 0.25, 4);
  visit(name + "_up_to", correction.up_to, 1, 1 << 16);
}

void visit_precision(auto& choices, auto& visit) {
  visit("kernels", choices.kernels.name);
  visit("most_depth", choices.kernels.most_depth, 16, 1 << 16);
  visit("block_bytes", choices.kernels.block_bytes, 1 << 12, 1 << 30);
  visit_correction("cholesky_tile", choices.cholesky_tile, visit);
  visit_correction("lu_tile", choices.lu_tile, visit);
  visit_correction("qr_tile", choices.qr_tile, visit);
  visit_correction("qr_block", choices.qr_block, visit);
}

void visit_machine(auto& profile, auto& visit) {
  visit("processor", profile.processor);
  visit("cholesky_lookahead", profile.cholesky_lookahead, 1, 16);
  visit("lu_lookahead", profile.lu_lookahead, 1, 16);
  visit("inner_tile", profile.inner_tile, 16, 1 << 16);
  visit_correction("gpu_tile", profile.gpu_tile, visit);
  visit("gpu_streams", profile.gpu_streams, 1, 64);
}

std::string letter(std::size_t precision) { return {precision_letters[precision]}; }

std::string shown(const Json& value) {
  return value.is_structured() ? fmt::format("an {}", value.type_name()) : value.dump();
}

// Takes the fields of one object.
class Reader {
 public:
  Reader(const Json& object, const std::string& name)
      : object_(&object), prefix_(name.empty() ? "" : name + ".") {
    if (object.is_object()) return;
    throw Error(fmt::format("{} must be an object, not {}", name.empty() ? "the whole" : name,
                            shown(object)));
  }

  const Json* find(const std::string& key) {
    known_.insert(key);
    return object_->contains(key) ? &object_->at(key) : nullptr;
  }

  void operator()(const std::string& key, std::optional<std::string>& field) {
    const Json* const value = find(key);
    if (value == nullptr) return;
    if (!value->is_string()) refuse(key, "a string");
    field = value->get<std::string>();
  }

  template <typename Number>
  void operator()(const std::string& key, std::optional<Number>& field, double least, double most) {
    const Json* const value = find(key);
    if (value == nullptr) return;
    constexpr bool is_whole = std::is_integral_v<Number>;
    if (!(is_whole ? value->is_number_integer() : value->is_number()) ||
        value->get<double>() < least || value->get<double>() > most) {
      refuse(key, fmt::format("a {}number from {} to {}", is_whole ? "whole " : "", least, most));
    }
    field = value->get<Number>();
  }

  // A misspelt field would otherwise do nothing, in silence.
  void refuse_the_rest() const {
    for (const auto& [key, value] : object_->items()) {
      if (!known_.contains(key)) throw Error(fmt::format("there is no field {}{}", prefix_, key));
    }
  }

 private:
  [[noreturn]] void refuse(const std::string& key, const std::string& wanted) const {
    throw Error(
        fmt::format("{}{} must be {}, not {}", prefix_, key, wanted, shown(object_->at(key))));
  }

  const Json* object_;
  std::string prefix_;
  std::set<std::string> known_;
};

struct Writer {
  void operator()(const std::string& key, const auto& field, auto... /*range*/) {
    if (field) object[key] = *field;
  }

  Json object = Json::object();
};

void check_version(const Json* found) {
  if (found == nullptr) throw Error("it has no version");
  if (!found->is_number_unsigned() || *found == 0) {
    throw Error(fmt::format("version must be a whole number from 1 up, not {}", shown(*found)));
  }
  if (found->get<double>() > version) {
    throw Error(fmt::format("it has version {}, and this release of Furl reads none after {}",
                            shown(*found), version));
  }
}

Profile from_json(const Json& json) {
  Profile profile;
  Reader machine(json, "");
  check_version(machine.find("version"));
  visit_machine(profile, machine);
  for (std::size_t i = 0; i < profile.precisions.size(); ++i) {
    const Json* const object = machine.find(letter(i));
    if (object == nullptr) continue;
    Reader precision(*object, letter(i));
    visit_precision(profile.precisions[i], precision);
    precision.refuse_the_rest();
  }
  machine.refuse_the_rest();
  return profile;
}

[[noreturn]] void refuse_file(const std::string& path, std::string_view cause) {
  throw Error(fmt::format(
      "cannot use the profile {}: {}; `furl-la tune` writes a new one, and FURL_PROFILE=none "
      "does without",
      path, cause));
}

}  // namespace

double Correction::for_tile(double tile) const {
  const double weight = up_to ? std::min(static_cast<double>(*up_to) / tile, 1.0) : 1;
  return std::pow(scale.value_or(1), weight);
}

Profile parse_profile(std::string_view text, const std::string& path) try {
  return from_json(Json::parse(text));
} catch (const Json::exception& error) {
  // What comes before is the exception's own name, in brackets.
  const std::string_view what = error.what();
  refuse_file(path, fmt::format("it is not JSON:{}", what.substr(what.find(']') + 1)));
} catch (const Error& error) {
  refuse_file(path, error.what());
}

Profile read_profile(const std::string& path) {
  // Opening a pipe could wait for ever.
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
    refuse_file(path, error ? error.message() : "it is not a regular file");
  }
  std::ifstream file(path, std::ios::binary);
  std::string text(most_bytes + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (!file.is_open() || file.bad()) refuse_file(path, std::generic_category().message(errno));
  text.resize(file.gcount());
  if (text.size() > most_bytes) refuse_file(path, fmt::format("it is over {} bytes", most_bytes));
  return parse_profile(text, path);
}

std::string as_json(const Profile& profile) {
  Writer machine;
  machine.object["version"] = version;
  visit_machine(profile, machine);
  for (std::size_t i = 0; i < profile.precisions.size(); ++i) {
    Writer precision;
    visit_precision(profile.precisions[i], precision);
    if (!precision.object.empty()) machine.object[letter(i)] = precision.object;
  }
  return machine.object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace furl::la::tuning
