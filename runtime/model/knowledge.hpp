// All that has been measured on a machine, and the file that keeps it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "model/history.hpp"
#include "model/link.hpp"
#include "model/work.hpp"

namespace furl::model {

using Histories = std::map<Shape, History>;
/// A kernel and an architecture.
using Subject = std::pair<std::string, std::string>;

/// Of one subject. Beyond this, a new shape replaces the one with the fewest samples.
inline constexpr std::size_t most_shapes = 256;
History& history_for(Histories& histories, const Shape& shape);

struct Attachment {
  Bus bus;
  std::string nearest_processors;  ///< "0,1,2,3"
};

struct Knowledge {
  std::map<Subject, Histories> kernels;
  std::map<Subject, double> saved_at;      ///< In seconds since 1970.
  std::map<std::string, Attachment> gpus;  ///< By name and PCI address.
};

/// For people to read.
std::string listing(const Knowledge& knowledge);

/// Under XDG_CACHE_HOME or ~/.cache, and named after the processor, so that unlike hosts can share
/// a home. Nothing if there is no such folder.
std::optional<std::string> models_path();

/// What is not there is empty. So is a file that is corrupt or foreign, after a warning.
Knowledge read_models(const std::string& path);

/// Every context that uses models reads the whole file, so the kernels that were run longest ago
/// make room beyond this.
inline constexpr std::size_t most_shapes_in_a_file = 1000;

/// Adds the unsaved samples to the file, which others may be adding to. A reader sees the old file
/// or the new one, even if this process is killed. Returns the error if the disk is full; any other
/// failure is a warning.
[[nodiscard]] std::optional<std::string> add_to_models(const std::string& path,
                                                       const Knowledge& news);

}  // namespace furl::model
