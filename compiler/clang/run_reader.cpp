#include "clang/run_reader.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>

#include "clang/read_nest.hpp"
#include "syntax/spelling.hpp"

namespace furl::compiler {
namespace {

namespace fs = std::filesystem;

/// A file in memory. Unlike a pipe, it never makes one side wait for the other.
class MemoryFile {
 public:
  explicit MemoryFile(const std::string& text = {}) : descriptor_(memfd_create("furlc", 0)) {
    if (pwrite(descriptor_, text.data(), text.size(), 0) == std::ssize(text)) return;
    const int cause = errno;
    close(descriptor_);
    throw std::system_error(cause, std::generic_category(), "no file could be made for it");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  [[nodiscard]] int descriptor() const { return descriptor_; }

  [[nodiscard]] std::string text() const {
    std::string text(std::max<off_t>(lseek(descriptor_, 0, SEEK_END), 0), '\0');
    text.resize(std::max<ssize_t>(pread(descriptor_, text.data(), text.size(), 0), 0));
    return text;
  }

 private:
  int descriptor_;
};

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string find_reader() {
  std::error_code ignored;
  const fs::path here = fs::canonical("/proc/self/exe", ignored).parent_path();
  const fs::path installed = (here / installed_reader).lexically_normal();
  const fs::path built = here / built_reader;
  return is_there(built) ? built : installed;
}

/// The prelude stands in for the headers in such a folder.
bool holds_heavy_headers(const fs::path& folder) {
  return std::ranges::any_of(Words{"furl/furl.hpp", "parsec.h", "stdio.h", "vector", "mpi.h",
                                   "cuda_runtime.h", "lapacke.h"},
                             [&](std::string_view header) {
                               std::error_code ignored;
                               return fs::is_regular_file(folder / header, ignored);
                             });
}

std::vector<std::string> preprocessor_flags(const std::vector<std::string>& flags) {
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    for (const std::string option : {"-D", "-U", "-I", "-iquote", "-isystem"}) {
      if (!flags[i].starts_with(option)) continue;
      std::string value = flags[i].substr(option.size());
      if (value.empty() && i + 1 < flags.size()) value = flags[++i];
      const bool is_macro = option == "-D" || option == "-U";
      if (!value.empty() && (is_macro || !holds_heavy_headers(value))) {
        kept.push_back(option + value);
      }
      break;
    }
  }
  return kept;
}

/// The rest may be for the linker, or unknown to Clang.
std::vector<std::string> parsing_flags(const std::vector<std::string>& flags) {
  const Words with_value{"-D", "-U", "-I", "-iquote", "-isystem", "-idirafter", "-include"};
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const auto starts = [&](std::string_view start) { return flags[i].starts_with(start); };
    if (contains(with_value, flags[i])) {
      if (i + 1 < flags.size()) kept.insert(kept.end(), {flags[i], flags[i + 1]});
      ++i;
    } else if (std::ranges::any_of(with_value, starts) ||
               std::ranges::any_of(Words{"-std=c++2", "-std=gnu++2", "-march=", "-pthread",
                                         "-funsigned-char", "-fsigned-char"},
                                   starts)) {
      kept.push_back(flags[i]);
    }
  }
  return kept;
}

std::string failure_of(const std::string& reader, int status) {
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (signal == SIGALRM || signal == SIGPROF) return "it took too long";
  if (signal != 0) return "it crashed";
  return reader + " exited with status " + std::to_string(WEXITSTATUS(status));
}

/// Returns the status of waitpid.
int run(std::vector<std::string> command, const MemoryFile& input, const MemoryFile& output) {
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

}  // namespace

Findings run_reader(const std::string& unit, const std::string& jdf_path,
                    const std::vector<std::string>& flags) {
  std::vector<std::string> command = preprocessor_flags(flags);
  command.insert(command.begin(), {find_reader(), fs::absolute(jdf_path).string() + ".unit.cpp"});
  const MemoryFile output;
  const int status = run(command, MemoryFile(unit), output);
  if (std::optional<Findings> findings = decode(output.text())) return std::move(*findings);
  throw std::runtime_error(failure_of(command[0], status));
}

Nest read_nest(const Source& source, const std::string& function,
               const std::vector<std::string>& flags) {
  std::vector<std::string> command = parsing_flags(flags);
  command.insert(command.begin(), {find_reader(), "--loops", function, fs::absolute(source.path)});
  const MemoryFile output;
  const int status = run(command, MemoryFile(source.text), output);
  std::optional<Nest> nest = decode_nest(output.text());
  if (nest && nest->failure.empty()) return std::move(*nest);
  throw std::runtime_error(
      source.path + ": " +
      (nest ? nest->failure : "Clang could not read it: " + failure_of(command[0], status)));
}

}  // namespace furl::compiler
