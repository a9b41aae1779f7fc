// Runs the front end on a .jdf that a test holds in a string.
#pragma once

#include <string>
#include <vector>

#include "analysis/check.hpp"
#include "syntax/parse.hpp"

namespace furl::compiler::test {

enum class Stage { parse, check, supported };

struct Outcome {
  Program program;
  std::vector<Diagnostic> entries;  ///< Errors and warnings, without their notes.
  std::string text;
};

inline Outcome run(const std::string& jdf, Stage last = Stage::check,
                   const std::string& path = "test.jdf") {
  const Source source = make_source(path, jdf);
  Diagnostics diagnostics(source);
  Program program = parse(source, diagnostics);
  if (last >= Stage::check) check(program, source, diagnostics);
  if (last >= Stage::supported) check_supported(program, diagnostics);
  std::vector<Diagnostic> entries = diagnostics.entries();
  std::erase_if(entries, [](const Diagnostic& entry) { return entry.severity == Severity::note; });
  return {std::move(program), std::move(entries), diagnostics.text()};
}

/// The class `name(k)` on V(k), with more definitions, flows and priority as given.
inline std::string task(const std::string& flows, const std::string& definitions = "",
                        const std::string& name = "step") {
  return name + "(k)\n  k = 0 .. N-1\n  " + definitions + "\n  : V(k)\n  " + flows +
         "\nBODY\nEND\n";
}

/// Declares V and N before `rest`.
inline std::string file(const std::string& rest) {
  return "V [type = \"furl::Vector<int>&\"]\nN\n" + rest;
}

/// A file that draws one diagnostic, which holds `message` and points just after the '`' in it.
struct Mistake {
  std::string marked_jdf;
  std::string message;
};

void expect(Severity severity, const std::vector<Mistake>& mistakes, Stage last = Stage::check);

/// The tree of a file about which the front end must have nothing to say.
Program accepted(const std::string& jdf, Stage last = Stage::check);

}  // namespace furl::compiler::test
