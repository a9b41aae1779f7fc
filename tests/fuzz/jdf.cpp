// All of furlc's passes but Clang's. A bad file gets diagnostics, never an exception.
#include "driver/analyse.hpp"
#include "emit/generate.hpp"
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
  if (const auto program = analyse(source, {.to_generate = true})) {
    const auto files = generate(*program, source, {"f.hpp", "f.cpp", "f.h", "f.c", "f"});
    require(files.size() >= 2, "a file was accepted, and nothing generated");
  }
  return 0;
}
