// Running the compilers that `furlc build` calls.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace furl::compiler {

/// Whether a first argument names one of furlc's own commands.
bool is_subcommand(const std::string& word);

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A program and its arguments. No shell reads them.
using Command = std::vector<std::string>;

void append(Command& command, const Command& more);

/// Splits `text` at its blanks.
void add_words(Command& command, const std::string& text);

/// The words of the first of these environment variables that has any, or else of `fallback`.
Command chosen_command(const std::vector<const char*>& variables, const char* fallback);

void show(const Command& command);

/// Whether it succeeded. Throws if it cannot be started. If `errors` is given, its standard error
/// goes to that file.
bool run(Command command, const std::filesystem::path& errors = {});

}  // namespace furl::compiler
