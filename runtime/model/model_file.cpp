// The file of models. Its format is in docs/scheduling.md.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>

#include <furl/detail/processor.hpp>
#include <furl/error.hpp>

#include "core/json_file.hpp"
#include "model/knowledge.hpp"

namespace furl::model {
namespace {

using Json = nlohmann::json;

constexpr int version = 1;
constexpr std::size_t most_mebibytes = 8;

struct FromLaterFurl : Error {
  using Error::Error;
};

double amount(const Json& object, const char* name) {
  const auto value = object.at(name).get<double>();
  if (!(value >= 0 && value < 1e300)) throw Error(fmt::format("'{}' is {}", name, value));
  return value;
}

// The library would convert any number, whether or not it fits.
Index whole_number(const Json& json, const char* name) {
  if (json.is_number_unsigned() && json.get<double>() < 1e18) return json.get<Index>();
  throw Error(fmt::format("'{}' must have whole numbers", name));
}

Link read_link(const Json& json) {
  const Link link{amount(json, "latency_seconds"), amount(json, "bytes_per_second")};
  if (link.bytes_per_second == 0) throw Error("a bus has no bandwidth");
  return link;
}

void read_history(const Json& json, Histories& histories) {
  Shape shape{{}, amount(json, "flops")};
  for (const Json& number : json.at("operands").get_ref<const Json::array_t&>()) {
    shape.operands.push_back(whole_number(number, "operands"));
  }
  History& history = histories[shape];
  history.first = amount(json, "first");
  history.accepted = {amount(json, "count"), amount(json, "sum"), amount(json, "sum_of_squares")};
  history.outliers = amount(json, "outliers");
  if (shape.operands.size() % 3 != 0 || history.seconds() == 0) throw Error("a shape is not whole");
}

Knowledge from_json(const Json& json) {
  const Index found = whole_number(json.at("version"), "version");
  if (found > version)
    throw FromLaterFurl(fmt::format("a later Furl wrote its version, {}", found));
  if (found < 1) throw Error(fmt::format("there is no version {}", found));
  if (const auto machine = json.at("machine").get<std::string>();
      machine != detail::processor_name()) {
    throw Error(fmt::format("it is from another machine, \"{}\"", machine));
  }
  Knowledge knowledge;
  for (const Json& kernel : json.at("kernels")) {
    const Subject subject{kernel.at("kernel"), kernel.at("architecture")};
    knowledge.saved_at[subject] = amount(kernel, "saved_at");
    Histories& histories = knowledge.kernels[subject];
    for (const Json& shape : kernel.at("shapes")) read_history(shape, histories);
  }
  for (const Json& gpu : json.at("gpus")) {
    knowledge.gpus[gpu.at("gpu")] = {{read_link(gpu.at("to")), read_link(gpu.at("from"))},
                                     gpu.at("nearest_processors")};
  }
  return knowledge;
}

Json as_json(const Link& link) {
  return {{"latency_seconds", link.latency_seconds}, {"bytes_per_second", link.bytes_per_second}};
}

Json as_json(const Histories& histories) {
  Json shapes = Json::array();
  for (const auto& [shape, history] : histories) {
    shapes.push_back({{"operands", shape.operands},
                      {"flops", shape.flops},
                      {"first", history.first},
                      {"count", history.accepted.count},
                      {"sum", history.accepted.sum},
                      {"sum_of_squares", history.accepted.sum_of_squares},
                      {"outliers", history.outliers}});
  }
  return shapes;
}

Json as_json(const Knowledge& knowledge) {
  Json json{{"version", version},
            {"machine", detail::processor_name()},
            {"kernels", Json::array()},
            {"gpus", Json::array()}};
  for (const auto& [subject, histories] : knowledge.kernels) {
    json["kernels"].push_back({{"kernel", subject.first},
                               {"architecture", subject.second},
                               {"saved_at", knowledge.saved_at.at(subject)},
                               {"shapes", as_json(histories)}});
  }
  for (const auto& [gpu, attachment] : knowledge.gpus) {
    json["gpus"].push_back({{"gpu", gpu},
                            {"to", as_json(attachment.bus.to_gpu)},
                            {"from", as_json(attachment.bus.from_gpu)},
                            {"nearest_processors", attachment.nearest_processors}});
  }
  return json;
}

Knowledge read(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) return {};
  // Opening a pipe could wait for ever.
  if (!std::filesystem::is_regular_file(path, ignored)) throw Error("it is not a regular file");
  return from_json(core::read_json(path, most_mebibytes));
}

void merge(const History& news, History& stored) {
  if (news.has_restarted || stored.first == 0) {
    stored = news;
  } else if (news.unsaved.count > 0) {
    stored.accepted.add(news.unsaved);
    stored.outliers = news.outliers;
  }
}

void forget_oldest(Knowledge& stored, const Knowledge& news) {
  std::size_t shapes = 0;
  std::multimap<double, Subject> by_age;
  for (const auto& [subject, histories] : stored.kernels) {
    shapes += histories.size();
    if (!news.kernels.contains(subject)) by_age.emplace(stored.saved_at.at(subject), subject);
  }
  for (auto old = by_age.begin(); old != by_age.end() && shapes > most_shapes_in_a_file; ++old) {
    shapes -= stored.kernels.extract(old->second).mapped().size();
  }
}

// A lock on a file beside the models, which are replaced as a whole. It ends with its process.
class WritersLock {
 public:
  explicit WritersLock(const std::string& path)
      : file_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    if (file_ < 0) throw std::system_error(errno, std::generic_category());
    // Not for ever: its holder may have been stopped.
    for (int attempt = 0; flock(file_, LOCK_EX | LOCK_NB) != 0; ++attempt) {
      if (errno == EWOULDBLOCK && attempt < 2000) {
        usleep(5000);
        continue;
      }
      const std::string reason = std::generic_category().message(errno);
      close(file_);
      throw Error(fmt::format("cannot lock {}: {}", path, reason));
    }
  }
  WritersLock(const WritersLock&) = delete;
  WritersLock& operator=(const WritersLock&) = delete;
  ~WritersLock() { close(file_); }

 private:
  int file_;
};

void update(const std::string& path, const Knowledge& news) {
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  const WritersLock lock(path + ".lock");
  Knowledge stored;
  try {
    stored = read(path);
  } catch (const FromLaterFurl&) {
    return;
  } catch (const std::exception&) {
    stored = {};  // Whoever read it first has warned of it.
  }
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  for (const auto& [subject, histories] : news.kernels) {
    stored.saved_at[subject] = now.count();
    for (const auto& [shape, history] : histories) {
      merge(history, history_for(stored.kernels[subject], shape));
    }
  }
  forget_oldest(stored, news);
  stored.gpus.insert(news.gpus.begin(), news.gpus.end());
  std::ofstream file(path + ".new", std::ios::binary);
  file << as_json(stored).dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
  file.close();
  if (file) return std::filesystem::rename(path + ".new", path);
  const int cause = errno;
  std::filesystem::remove(path + ".new");
  throw std::system_error(cause, std::generic_category());
}

bool is_full_disk(const std::exception& error) {
  const auto* const system = dynamic_cast<const std::system_error*>(&error);
  return system != nullptr &&
         (system->code().value() == ENOSPC || system->code().value() == EDQUOT);
}

}  // namespace

std::optional<std::string> models_path() {
  const char* const cache = std::getenv("XDG_CACHE_HOME");
  const char* const home = std::getenv("HOME");
  // The XDG specification has a relative path ignored.
  const bool has_cache = cache != nullptr && *cache == '/';
  if (!has_cache && (home == nullptr || *home == '\0')) return std::nullopt;
  return fmt::format("{}/furl/models/{}.json", has_cache ? cache : std::string(home) + "/.cache",
                     detail::processor_file_name());
}

Knowledge read_models(const std::string& path) {
  try {
    return read(path);
  } catch (const std::exception& error) {
    fmt::print(stderr,
               "furl: warning: calibrating anew, since the models in {} are of no use: {}\n", path,
               error.what());
    return {};
  }
}

// Many clusters have a home that jobs cannot write to, which must not fail them all.
std::optional<std::string> add_to_models(const std::string& path, const Knowledge& news) try {
  update(path, news);
  return std::nullopt;
} catch (const std::exception& error) {
  const std::string text = fmt::format("cannot keep the models in {}: {}", path, error.what());
  if (is_full_disk(error)) return text + "; XDG_CACHE_HOME chooses another place";
  fmt::print(stderr, "furl: warning: {}\n", text);
  return std::nullopt;
}

}  // namespace furl::model
