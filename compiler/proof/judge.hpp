// Tells the faults that are errors from those that an assumption would settle, and reports both.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "proof/conventions.hpp"
#include "proof/evidence.hpp"

namespace furl::compiler {

enum class Verdict {
  holds,
  holds_if_assumed,  ///< With what the warnings suggest.
  doubtful,          ///< It fails at some sizes, and no assumption was found to exclude them.
  unknown,           ///< It holds or fails, by what some C++ computes.
  fails,
};

class Judge {
 public:
  /// The judge has an isl context of its own, which should outlive the prover's by a little, so
  /// that samples are judged also after that has run out of time.
  Judge(const PlainGraph& graph, double isl_seconds, Diagnostics& diagnostics)
      : graph_(graph), context_(isl_seconds), model_(graph, context_), diagnostics_(diagnostics) {}

  /// Throws what the evidence throws, and has then reported nothing.
  Verdict judge(const Claim& claim, Evidence& evidence);

  /// What the warnings suggest so far.
  [[nodiscard]] Conditions suggestions() const;
  /// They are held back until the end, since a later fault may strengthen what they suggest.
  void report_warnings() const;

 private:
  struct Warning {
    Fault fault;
    std::vector<std::string> conventions;
  };

  const std::vector<Convention>& conventions_for(const Claim& claim);
  Verdict suggest(const Claim& claim, Evidence& evidence, std::vector<Convention> conventions);

  const PlainGraph& graph_;
  IslContext context_;
  Model model_;
  Diagnostics& diagnostics_;
  std::map<SizeSet, std::vector<Convention>> conventions_;
  std::map<std::string, Expr> suggested_;  // By the text of the convention that it comes from.
  std::vector<Warning> warnings_;
  std::set<Sizes> unexplained_;
};

/// Puts the sizes that the claim depends on before the message.
Fault with_sizes(const PlainGraph& graph, const Claim& claim, Witness witness);
/// As an error if the claim is binding, and else as a warning.
void report(const Claim& claim, const Fault& fault, Diagnostics& diagnostics);

}  // namespace furl::compiler
