#include "clang/read_cpp.hpp"

namespace furl::compiler {

std::vector<std::string> read_cpp(Program& /*program*/, const Source& /*source*/,
                                  const std::vector<std::string>& /*flags*/,
                                  Diagnostics& /*diagnostics*/) {
  return {"this furlc was built without Clang, so it reads neither inline C nor bodies"};
}

}  // namespace furl::compiler
