#include "infer/expand.hpp"

namespace furl::compiler {

std::string expanded_text(const Program& /*program*/, const Source& source) { return source.text; }

}  // namespace furl::compiler
