#include "clang/read_cpp.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "clang/flow_warnings.hpp"
#include "clang/run_reader.hpp"
#include "clang/snippets.hpp"
#include "clang/unit.hpp"

namespace furl::compiler {
namespace {

// The reader limits its own time. This limits that of the work around it.
constexpr std::size_t max_source_kibibytes = 512;

std::vector<std::string> remarks_on(const Findings& findings) {
  std::vector<std::string> remarks;
  const auto remark = [&](const std::set<std::string>& names, std::string_view guess) {
    if (names.empty()) return;
    remarks.push_back(fmt::format("not declared in what was read, and so taken {}: {}", guess,
                                  fmt::join(names, ", ")));
  };
  remark(findings.guessed_extremes, "for the minimum or maximum");
  remark(findings.guessed_members, "for integer members");
  remark(findings.undeclared, "for constants or pure functions");
  return remarks;
}

}  // namespace

std::vector<std::string> read_cpp(Program& program, const Source& source,
                                  const std::vector<std::string>& flags, Diagnostics& diagnostics) {
  if (diagnostics.has_errors()) return {};
  if (source.text.size() > max_source_kibibytes * 1024) {
    return {fmt::format("Clang read neither inline C nor bodies: the file is over {} KiB",
                        max_source_kibibytes)};
  }
  const Snippets snippets = find_snippets(program);
  const std::vector<ClassBody> bodies = bodies_to_read(program);
  if (snippets.all.empty() && bodies.empty()) return {};

  const Unit unit = make_unit(program, snippets, bodies);
  Findings findings;
  try {
    findings = run_reader(unit.text, source.path, flags);
  } catch (const std::runtime_error& error) {
    return {fmt::format("Clang read neither inline C nor bodies: {}", error.what())};
  }
  for (std::size_t i = 0; i < snippets.all.size(); ++i) {
    const auto found = findings.formulas.find(i);
    set_lifted(snippets.all[i], found != findings.formulas.end() ? &found->second : nullptr,
               program);
  }
  warn_of_flows(program, bodies, unit, findings, diagnostics);
  return remarks_on(findings);
}

}  // namespace furl::compiler
