// The commands that tell about a graph. Each is false if the file has an error.
#pragma once

#include <filesystem>

#include "driver/analyse.hpp"

namespace furl::compiler {

bool check_file(const std::filesystem::path& jdf, const AnalysisRequest& request);

/// Prints the file with its inferred outputs written out.
bool expand_file(const std::filesystem::path& jdf, const AnalysisRequest& request);

/// Prints the graph at the request's sizes as DOT, or its measures as JSON.
bool draw_file(const std::filesystem::path& jdf, const AnalysisRequest& request, bool as_json);

}  // namespace furl::compiler
