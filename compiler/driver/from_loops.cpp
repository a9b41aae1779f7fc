#include "driver/from_loops.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "clang/read_nest.hpp"
#include "driver/analyse.hpp"
#include "driver/compile.hpp"
#include "driver/toolchain.hpp"
#include "loops/derive.hpp"

namespace furl::compiler {
namespace {

std::string heading(const LoopsRequest& request, const Nest& nest) {
  std::string file = request.source.filename();
  std::ranges::replace_if(
      file, [](char c) { return c == '\n' || c == '\r'; }, '?');
  return fmt::format(
      "// {} from-loops from {}() in {}.\n"
      "// Delete the line above to keep furlc from replacing this file.\n",
      generated_mark, nest.name, file);
}

}  // namespace

bool derive_file(const LoopsRequest& request) {
  const Source source = read_source(request.source);
  check_may_replace(request.jdf);
  Command flags = request.cpp_flags;
  append(flags, configured_flags());
  append(flags, header_flags());
  const Nest nest = read_nest(source, request.function, flags);

  Diagnostics diagnostics(source);
  const std::optional<std::string> graph = derive_jdf(nest, diagnostics);
  if (!graph) {
    fmt::print(stderr,
               "{}{}: note: what cannot be written as affine loops can insert its tasks at run "
               "time, with furl::Inserter: see docs/insertion.md\n",
               diagnostics.text(), source.path);
    return false;
  }
  const Source jdf{request.jdf, heading(request, nest) + *graph};
  if (!analyse(jdf, {.cpp_flags = request.cpp_flags, .refuses_warnings = true})) {
    throw std::runtime_error(fmt::format(
        "the graph of '{}' does not pass furlc's own check, so {} was not written; its tasks can "
        "still be inserted at run time, with furl::Inserter: see docs/insertion.md",
        nest.name, jdf.path));
  }
  write_file(request.jdf, jdf.text);
  return true;
}

}  // namespace furl::compiler
