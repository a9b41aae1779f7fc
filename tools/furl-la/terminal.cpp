#include "terminal.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include <furl/error.hpp>

namespace furl::la::tool {
namespace {

std::string proc_entry(pid_t process, const char* entry) {
  return "/proc/" + std::to_string(process) + "/" + entry;
}

// As in "/dev/pts/3" or "pipe:[1234]". Empty if it cannot be found out.
std::string stderr_of(pid_t process) {
  std::error_code unknown;
  return std::filesystem::read_symlink(proc_entry(process, "fd/2"), unknown);
}

std::string status_field(pid_t process, const std::string& label) {
  std::ifstream status(proc_entry(process, "status"));
  std::string word;
  while (status >> word && word != label) {
  }
  return status >> word ? word : "";
}

bool is_mpirun(pid_t process) {
  const std::string name = status_field(process, "Name:");
  return name.starts_with("mpirun") || name.starts_with("mpiexec") || name == "orterun" ||
         name == "prterun";
}

}  // namespace

// mpirun gives a rank a pipe as its standard error, and a terminal as its standard output even
// when its own goes to a file. Neither says anything, so we look at mpirun's.
bool stderr_reaches_terminal() {
  if (isatty(STDERR_FILENO) != 0) return true;
  const std::string ours = stderr_of(getpid());
  if (!ours.starts_with("pipe:")) return false;
  pid_t ancestor = getppid();
  // Wrappers such as `time` share our pipe.
  while (stderr_of(ancestor) == ours) ancestor = std::atoi(status_field(ancestor, "PPid:").c_str());
  const std::string theirs = stderr_of(ancestor);
  return is_mpirun(ancestor) && (theirs.starts_with("/dev/pts/") || theirs.starts_with("/dev/tty"));
}

bool is_standard_output(const std::string& path) {
  struct stat named {};
  struct stat ours {};
  return stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &ours) == 0 &&
         named.st_dev == ours.st_dev && named.st_ino == ours.st_ino;
}

void print(std::FILE* stream, const std::string& text) {
  if (std::fputs(text.c_str(), stream) >= 0 && std::fflush(stream) == 0) return;
  throw Error("cannot print the report: " + std::generic_category().message(errno));
}

}  // namespace furl::la::tool
