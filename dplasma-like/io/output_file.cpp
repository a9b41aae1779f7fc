#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <system_error>
#include <utility>

#include <furl/error.hpp>

namespace furl::la::io {
namespace {

using Status = struct stat;

std::optional<int> own_output_that_is(const Status& file) {
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    Status own{};
    if (fstat(descriptor, &own) == 0 && own.st_dev == file.st_dev && own.st_ino == file.st_ino) {
      return descriptor;
    }
  }
  return std::nullopt;
}

bool names_a_descriptor(std::string_view path) {
  return path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
}

// Renaming onto a link would replace the link. The file that it leads to need not exist yet.
std::filesystem::path without_links(std::filesystem::path path) {
  std::error_code is_no_link;
  for (;;) {
    const std::filesystem::path next = std::filesystem::read_symlink(path, is_no_link);
    if (is_no_link) return std::filesystem::absolute(path);
    path = path.parent_path() / next;
  }
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  Status status{};
  const bool exists = stat(path_.c_str(), &status) == 0;
  require(exists || (errno == ENOENT && !path_.empty()));
  if (const auto own = exists ? own_output_that_is(status) : std::nullopt) {
    // Opened afresh, a redirected stream would have a second position in its file.
    open_directly(fcntl(*own, F_DUPFD_CLOEXEC, 0));
  } else if (exists && (!S_ISREG(status.st_mode) || names_a_descriptor(path_))) {
    open_directly(open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  } else {
    require(!exists || access(path_.c_str(), W_OK) == 0);
    target_ = without_links(path_);
    open_temporary();
    discard();
  }
}

void OutputFile::require(bool succeeded) const {
  if (succeeded) return;
  throw Error(fmt::format("cannot write {}: {}", path_, std::generic_category().message(errno)));
}

void OutputFile::open_directly(int descriptor) {
  require(descriptor >= 0);
  file_.reset(fdopen(descriptor, "w"));
  if (!file_) close(descriptor);
  require(file_ != nullptr);
}

void OutputFile::name_temporary(const std::function<bool(const char*)>& create) {
  for (int attempt = 0; temporary_.empty(); ++attempt) {
    const auto name = target_.parent_path() / fmt::format(".furl-{}-{}.tmp", getpid(), attempt);
    const bool is_made = create(name.c_str());
    require(is_made || errno == EEXIST);
    if (is_made) temporary_ = name;
  }
}

// A file without a name goes with a process that is killed. Most network file systems have none.
void OutputFile::open_temporary() {
  const int nameless = open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (nameless >= 0) return open_directly(nameless);
  name_temporary([&](const char* name) {
    file_.reset(std::fopen(name, "wxe"));
    return file_ != nullptr;
  });
}

void OutputFile::begin() {
  if (target_.empty()) {
    std::fflush(stdout);  // In case this is it: what the program has printed comes first.
    return;
  }
  discard();
  open_temporary();
  // Not every file system has permissions to keep, so a failure is let pass.
  if (Status old{}; stat(target_.c_str(), &old) == 0) fchmod(fileno(file_.get()), old.st_mode);
}

void OutputFile::append(std::string_view text) {
  require(std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size());
}

void OutputFile::commit() {
  require(std::fflush(file_.get()) == 0);
  if (target_.empty()) return;
  require(fsync(fileno(file_.get())) == 0 || errno == EINVAL);
  name_temporary([own = fmt::format("/proc/self/fd/{}", fileno(file_.get()))](const char* name) {
    return linkat(AT_FDCWD, own.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
  });
  require(std::fclose(file_.release()) == 0);
  require(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
}

void OutputFile::discard() noexcept {
  if (target_.empty()) return;
  file_.reset();
  if (!temporary_.empty()) unlink(temporary_.c_str());
  temporary_.clear();
}

}  // namespace furl::la::io
