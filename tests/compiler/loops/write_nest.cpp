// Usage: write_nest SEED FILE
// Writes a random nest as C++, in a function that is named after the file.
#include <filesystem>
#include <fstream>

#include "compiler/loops/random_nest.hpp"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::filesystem::path path = argv[2];
  std::ofstream file(path);
  file << "#include \"mix.hpp\"\n\n"
       << furl::compiler::test::random_nest(path.stem(), std::stoul(argv[1])).cpp << std::flush;
  return file ? 0 : 1;
}
