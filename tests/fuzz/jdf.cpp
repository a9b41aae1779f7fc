// furlc's front end. A bad file gets diagnostics, never an exception.
#include "analysis/check.hpp"
#include "jdf_source.hpp"
#include "syntax/parse.hpp"

using namespace furl::compiler;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::optional<Source> source = source_of(data, size);
  if (!source) return 0;
  Diagnostics diagnostics(*source);
  Program program = parse(*source, diagnostics);
  check(program, *source, diagnostics);
  check_supported(program, diagnostics);
  require(!diagnostics.has_errors() || !diagnostics.text().empty(), "an error has no text");
  return 0;
}
