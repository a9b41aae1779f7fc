// Lays out the C++ of a .jdf file as one translation unit, in which each name means what it will in
// the generated code.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "clang/snippets.hpp"
#include "syntax/ast.hpp"

namespace furl::compiler {

struct ClassBody {
  const TaskClass* task_class = nullptr;
  const Body* body = nullptr;
};

struct Unit {
  std::string text;
  std::vector<std::size_t> body_offsets;  ///< Where the code of each body starts in `text`.
};

/// Numbers the snippets and bodies by their places in the arguments.
Unit make_unit(const Program& program, const Snippets& snippets,
               const std::vector<ClassBody>& bodies);

/// A flow that the C++ compiler would let a body write, although it must not.
inline bool is_untyped_read(const Flow& flow) {
  return flow.access == Access::read && flow.element_type == "void";
}

}  // namespace furl::compiler
