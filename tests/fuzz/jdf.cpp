// All of furlc's passes but Clang's. A bad file gets diagnostics, never an exception.
#include "analysis/check.hpp"
#include "driver/analyse.hpp"
#include "emit/generate.hpp"
#include "syntax/parse.hpp"
#include "target.hpp"

using namespace furl::compiler;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Source source;
  try {
    source = read_source(file_with(data, size));
  } catch (const std::runtime_error&) {
    return 0;
  }
  source.path = "fuzzed.jdf";
  // Proofs take a hundred times as long as the front end, which would otherwise get few inputs.
  if (size % 16 != 0) {
    Diagnostics diagnostics(source);
    Program program = parse(source, diagnostics);
    check(program, source, diagnostics);
    check_supported(program, diagnostics);
    require(!diagnostics.has_errors() || !diagnostics.text().empty(), "an error has no text");
    return 0;
  }
  if (const auto program = analyse(source, {.to_generate = true})) {
    const auto files = generate(*program, source, {"f.hpp", "f.cpp", "f.h", "f.c", "f"});
    require(files.size() >= 2, "a file was accepted, and nothing generated");
  }
  return 0;
}
