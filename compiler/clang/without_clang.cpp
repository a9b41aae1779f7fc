#include <stdexcept>

#include "clang/read_cpp.hpp"
#include "clang/read_nest.hpp"

namespace furl::compiler {

std::vector<std::string> read_cpp(Program& /*program*/, const Source& /*source*/,
                                  const std::vector<std::string>& /*flags*/,
                                  Diagnostics& /*diagnostics*/) {
  return {"this furlc was built without Clang, so it reads neither inline C nor bodies"};
}

Nest read_nest(const Source& /*source*/, const std::string& /*function*/,
               const std::vector<std::string>& /*flags*/) {
  throw std::runtime_error(
      "from-loops needs Clang 16 or newer, and this furlc was built without it; run 'tools/setup "
      "clang' and build again");
}

}  // namespace furl::compiler
