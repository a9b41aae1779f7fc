#include "driver/command.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <system_error>

#include "syntax/spelling.hpp"

namespace furl::compiler {

bool is_subcommand(const std::string& word) {
  return contains({"check", "build", "expand", "from-loops", "graph"}, word);
}

void append(Command& command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
}

void add_words(Command& command, const std::string& text) {
  std::istringstream words(text);
  for (std::string word; words >> word;) command.push_back(word);
}

Command chosen_command(const std::vector<const char*>& variables, const char* fallback) {
  Command command;
  for (const char* const variable : variables) {
    if (const char* const value = std::getenv(variable)) add_words(command, value);
    if (!command.empty()) return command;
  }
  add_words(command, fallback);
  return command;
}

void show(const Command& command) { fmt::print(stderr, "{}\n", fmt::join(command, " ")); }

bool run(Command command, const std::filesystem::path& errors) {
  std::vector<char*> arguments;
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!errors.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  }
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace furl::compiler
