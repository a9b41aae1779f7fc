#include "driver/compile.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <optional>
#include <system_error>

#include "analysis/tree.hpp"
#include "driver/analyse.hpp"
#include "emit/generate.hpp"

namespace furl::compiler {
namespace {

namespace fs = std::filesystem;

// Takes its place only when asked, and otherwise leaves nothing behind.
class Draft {
 public:
  explicit Draft(const std::string& path)
      : path_(path), draft_(fmt::format("{}.{}.part", path, getpid())) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    fs::remove(draft_, ignored);
  }

  void write(const std::string& text) const {
    std::ofstream file(draft_, std::ios::binary);
    file << text;
    file.close();
    if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
  }

  void publish() const { fs::rename(draft_, path_); }

 private:
  std::string path_;
  std::string draft_;
};

}  // namespace

std::optional<Compiled> compile_file(const fs::path& jdf, const fs::path& stem,
                                     const std::string& extension,
                                     const std::vector<std::string>& cpp_flags) {
  const Source source = read_source(jdf);
  const std::optional<Program> program =
      analyse(source, {.cpp_flags = cpp_flags, .to_generate = true});
  if (!program) return std::nullopt;
  const GeneratedCode code = generate(*program, source, stem, extension);
  const Draft header(stem.string() + ".hpp");
  const Draft implementation(stem.string() + extension);
  header.write(code.header);
  implementation.write(code.source);
  header.publish();
  implementation.publish();
  return Compiled{.has_cuda_body = has_cuda_body(*program)};
}

void write_file(const fs::path& path, const std::string& text) {
  const Draft draft(path);
  draft.write(text);
  draft.publish();
}

}  // namespace furl::compiler
