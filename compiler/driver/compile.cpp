#include "driver/compile.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <list>
#include <optional>
#include <stdexcept>
#include <system_error>

#include "analysis/interface.hpp"
#include "analysis/tree.hpp"
#include "driver/analyse.hpp"
#include "emit/c_writer.hpp"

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

// ptgpp replaces its two files whatever they hold, and they may be its own from an earlier build.
bool is_ptgpps(const fs::path& path, const CompileRequest& request) {
  return request.caller == Interface::parsec &&
         (path == request.output.c_source || path == request.output.c_header);
}

}  // namespace

OutputNames names_from(const fs::path& jdf, const fs::path& stem, const std::string& extension) {
  const std::string start = stem;
  return {start + ".hpp", start + extension, start + ".h", start + ".c", c_identifier(jdf.stem())};
}

std::optional<Compiled> compile_file(const CompileRequest& request) {
  Source source = read_source(request.jdf);
  source.caller = request.caller;
  const std::optional<Program> program =
      analyse(source, {.cpp_flags = request.cpp_flags, .to_generate = true});
  if (!program) return std::nullopt;
  std::list<Draft> drafts;
  for (const GeneratedFile& file : generate(*program, source, request.output)) {
    if (!is_ptgpps(file.path, request)) check_may_replace(file.path);
    drafts.emplace_back(file.path).write(file.text);
  }
  for (const Draft& draft : drafts) draft.publish();
  return Compiled{.has_cuda_body = has_cuda_body(*program),
                  .is_c = program->is_c,
                  .has_cpp_code = has_cpp_code(*program)};
}

void check_may_replace(const fs::path& path) {
  if (!fs::is_regular_file(path) || fs::is_empty(path)) return;
  std::string first_line;
  std::getline(std::ifstream(path), first_line);
  if (first_line.find(generated_mark) != std::string::npos) return;
  throw std::runtime_error(
      fmt::format("will not replace {}, which furlc did not write; choose another name with -o",
                  path.string()));
}

void write_file(const fs::path& path, const std::string& text) {
  const Draft draft(path);
  draft.write(text);
  draft.publish();
}

}  // namespace furl::compiler
