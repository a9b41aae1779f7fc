#include "driver/ptgpp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "analysis/cpp_type.hpp"
#include "driver/compile.hpp"
#include "driver/toolchain.hpp"
#include "emit/c_writer.hpp"

namespace furl::compiler {
namespace {

namespace fs = std::filesystem;

struct Option {
  std::string_view name;
  std::string_view letter = {};
  bool takes_value = false;
};

// Those from --dep-management on choose among PaRSEC's mechanisms and messages, and do nothing.
constexpr std::array known_options{Option{"--input", "-i", true},
                                   Option{"--output", "-o", true},
                                   Option{"--output-c", "-C", true},
                                   Option{"--output-h", "-H", true},
                                   Option{"--function-name", "-f", true},
                                   Option{"--preproc", "-E"},
                                   Option{"--showme"},
                                   Option{"--showme:link"},
                                   Option{"--dep-management", "-M", true},
                                   Option{"--ignore-property", "", true},
                                   Option{"--ignore-properties", "", true},
                                   Option{"--dynamic-termdet", "-D"},
                                   Option{"--debug", "-d"},
                                   Option{"--noline"},
                                   Option{"--line"},
                                   Option{"--force-profile"},
                                   Option{"--Werror"},
                                   Option{"--Wmasked"},
                                   Option{"--Wmutexin"},
                                   Option{"--Wremoteref"}};

// `-iquote` and `-fPIC` are for the compiler, so a letter's value is the next word, unless
// with_values_apart() has made it so. And ptgpp takes a name after one dash too.
const Option* find_option(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  const auto* const found = std::ranges::find_if(known_options, [&](const Option& option) {
    return name == option.name || (name == option.name.substr(1) && name != "-Werror") ||
           (!word.empty() && word == option.letter);
  });
  return found != known_options.end() ? found : nullptr;
}

// `-iF.jdf` and `-oF` cannot be meant for the compiler.
Command with_values_apart(const Command& words) {
  Command apart;
  const auto end = std::ranges::find(words, "--");
  for (const std::string& word : std::span(words.begin(), end)) {
    const bool is_joined =
        (word.starts_with("-i") && word.ends_with(".jdf")) || word.starts_with("-o");
    append(apart, is_joined && find_option(word) == nullptr
                      ? Command{word.substr(0, 2), word.substr(2)}
                      : Command{word});
  }
  apart.insert(apart.end(), end, words.end());
  return apart;
}

struct Request {
  std::map<std::string_view, std::string> options;
  Command flags;

  [[nodiscard]] std::string value(std::string_view name, const std::string& otherwise) const {
    return options.contains(name) ? options.at(name) : otherwise;
  }
};

Request read_request(const Command& words) {
  Request request;
  auto word = words.begin();
  for (; word != words.end() && *word != "--"; ++word) {
    const Option* const option = find_option(*word);
    const std::size_t equals = word->find('=');
    if (option == nullptr && word->ends_with(".jdf") && !request.options.contains("--input")) {
      request.options["--input"] = *word;
    } else if (option == nullptr) {
      if (word->starts_with("--")) throw UsageError("ptgpp has no option " + *word);
      request.flags.push_back(*word);
    } else if (!option->takes_value || equals != std::string::npos) {
      request.options[option->name] = word->substr(equals + 1);
    } else if (++word != words.end()) {
      request.options[option->name] = *word;
    } else {
      throw UsageError(words.back() + " needs a value");
    }
  }
  if (word != words.end()) request.flags.insert(request.flags.end(), word + 1, words.end());
  return request;
}

OutputNames output_names(const Request& request) {
  const fs::path base = request.value("--output", "a");
  const fs::path c_source = request.value("--output-c", base.string() + ".c");
  OutputNames names = names_from({}, fs::path(c_source).replace_extension());
  names.c_source = c_source;
  if (names.source == c_source) {
    throw UsageError(c_source.string() + " is where the graph goes; give the C another name");
  }
  names.c_header = request.value("--output-h", base.string() + ".h");
  names.c_name = request.value("--function-name", c_identifier(base.filename()));
  if (names.c_name.empty() || !is_identifier("_" + names.c_name)) {
    throw UsageError(fmt::format("'{}' cannot be part of a function's name", names.c_name));
  }
  return names;
}

bool compile_to_object(const CompileRequest& request, const Compiled& compiled) {
  const OutputNames& names = request.output;
  const ScratchFolder scratch;
  Command flags{"-iquote", fs::absolute(request.jdf).parent_path(), "-iquote",
                fs::absolute(names.c_header).parent_path()};
  append(flags, request.cpp_flags);
  Command command = cxx_command();
  append(command,
         {"-r", "-nostdlib", names.source, "-o", fs::path(names.source).replace_extension(".o")});
  if (compiled.is_c && compiled.has_cpp_code) {
    command.push_back(names.c_source);
  } else if (compiled.is_c) {
    command.push_back(scratch.path / "c.o");
    if (!run(c_compilation(names.c_source, command.back(), flags))) return false;
  }
  append(command, without_c_standard(flags));
  append(command, header_flags());
  return run(command);
}

bool print_flags(Command flags, const Command& more) {
  append(flags, more);
  fmt::print("{}\n", fmt::join(flags, " "));
  return true;
}

}  // namespace

bool is_for_ptgpp(const Command& arguments) {
  if (arguments.empty() || is_subcommand(arguments[0])) return false;
  const Command words = with_values_apart(arguments);
  return std::any_of(words.begin(), std::ranges::find(words, "--"), [](const auto& word) {
    const Option* const option = find_option(word);
    return option != nullptr && option->name != "--output" && word != "-D";
  });
}

bool run_as_ptgpp(const Command& arguments) {
  const Request given = read_request(with_values_apart(arguments));
  if (given.options.contains("--showme")) return print_flags(configured_flags(), header_flags());
  if (given.options.contains("--showme:link"))
    return print_flags(configured_flags(), library_flags());
  const std::string input = given.value("--input", "-");
  const CompileRequest request{input == "-" ? "/dev/stdin" : input, output_names(given),
                               given.flags, Interface::parsec};
  const std::optional<Compiled> compiled = compile_file(request);
  if (!compiled) return false;
  return given.options.contains("--preproc") || compile_to_object(request, *compiled);
}

}  // namespace furl::compiler
