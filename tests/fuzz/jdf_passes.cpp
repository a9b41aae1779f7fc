// All of furlc's passes but Clang's. They take a hundred times as long as its front end.
#include "driver/analyse.hpp"
#include "emit/generate.hpp"
#include "jdf_source.hpp"

using namespace furl::compiler;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::optional<Source> source = source_of(data, size);
  if (!source) return 0;
  if (const auto program = analyse(*source, {.to_generate = true})) {
    const auto files = generate(*program, *source, {"f.hpp", "f.cpp", "f.h", "f.c", "f"});
    require(files.size() >= 2, "a file was accepted, and nothing generated");
  }
  return 0;
}
