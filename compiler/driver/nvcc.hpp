// What `furlc build` needs to know about nvcc.
#pragma once

#include <filesystem>

#include "driver/command.hpp"

namespace furl::compiler {

/// Whether a flag is about device code, so that the C++ compiler must not see it.
bool is_for_nvcc_alone(const std::string& flag);

class Nvcc {
 public:
  /// `cxx` is the C++ compiler's command with all its flags, from which nvcc gets those that bear
  /// on compiling. Files are left in `scratch`. Throws if nvcc does not work.
  Nvcc(const Command& cxx, const std::filesystem::path& scratch);

  /// Compiles `source` as CUDA, whatever its name.
  [[nodiscard]] Command compile(const std::filesystem::path& source,
                                const std::filesystem::path& object) const;

  /// The C++ compiler's flags for CUDA's headers and shared libraries. They go after the objects.
  [[nodiscard]] const Command& toolkit_flags() const { return toolkit_flags_; }

 private:
  Command command_;
  Command toolkit_flags_;
};

}  // namespace furl::compiler
