// Runs a target on the given files and folders, in a build without libFuzzer.
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <span>
#include <vector>

#include "target.hpp"

namespace fs = std::filesystem;

int main(int argc, char** argv) {
  std::vector<fs::path> inputs;
  for (const char* const path : std::span(argv + 1, argv + argc)) {
    if (!fs::is_directory(path)) {
      inputs.emplace_back(path);
      continue;
    }
    inputs.insert(inputs.end(), fs::directory_iterator(path), {});
  }
  for (const fs::path& input : inputs) {
    std::puts(input.c_str());
    std::fflush(stdout);
    std::ifstream file(input, std::ios::binary);
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    if (!file) return 1;
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
  return inputs.empty() ? 1 : 0;
}
