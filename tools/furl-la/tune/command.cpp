#include "tune/command.hpp"

#include <fmt/core.h>

#include <filesystem>

#include <furl/error.hpp>

#include "io/output_file.hpp"
#include "terminal.hpp"
#include "tune/search.hpp"
#include "tuning/location.hpp"

namespace furl::la::tool {
namespace {

// The folder of the usual profile is made if need be.
std::string prepared_path(const Options& options) {
  if (options.output) return *options.output;
  const tuning::Location location = *tuning::profile_location();
  const std::filesystem::path folder = std::filesystem::path(location.path).parent_path();
  std::error_code error;
  if (!location.is_named) std::filesystem::create_directories(folder, error);
  if (error) throw Error(fmt::format("cannot make {}: {}", folder.string(), error.message()));
  return location.path;
}

}  // namespace

void check_can_tune(Context& context, const Options& options) {
  if (context.ranks() > 1) {
    throw UsageError(
        fmt::format("tune times one rank, and this job has {}: run it without mpirun, on each kind "
                    "of machine, with -c for the workers that a rank has",
                    context.ranks()));
  }
  for (const char* name : {"FURL_KERNELS", "FURL_INNER_TILE", "FURL_GPU_STREAMS"}) {
    if (!tuning::variable(name)) continue;
    throw UsageError(fmt::format("{} forces what tune would choose: unset it", name));
  }
  if (!options.output && !tuning::profile_location()) {
    throw UsageError("tune needs --output, since FURL_PROFILE is none or HOME is unset");
  }
}

void tune(const Options& options) {
  const std::string path = prepared_path(options);
  // It checks now that it can be written, and replaces the old profile only once it is whole.
  io::OutputFile file(path);
  std::FILE* const report = is_standard_output(path) ? stderr : stdout;
  if (!options.json) print(report, table_heading());
  const Findings findings = search(options.settings, options.seconds, [&](const Finding& finding) {
    if (!options.json) print(report, table_row(finding));
  });
  file.begin();
  file.append(as_json(findings.profile));
  file.commit();
  print(report, options.json ? as_json(findings, path) : summary(findings, path));
}

}  // namespace furl::la::tool
