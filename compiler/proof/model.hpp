// A plain graph as isl sets and maps, whose parameters are its sizes.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/isl/affine.hpp"
#include "proof/channel.hpp"
#include "proof/plain_graph.hpp"

namespace furl::compiler {

struct NotAffine {
  Location location;
};

/// What some formulas give at all, and what they give more than once.
template <typename Points>
struct Counted {
  Points once;
  Points twice;
};

/// Borrows its arguments. Its functions may throw NotAffine and isl::exception. An expression of
/// the sizes that is not affine, such as `M * N`, is one more parameter.
class Model {
 public:
  Model(const PlainGraph& graph, const IslContext& context) : graph_(graph), context_(context) {}

  [[nodiscard]] const PlainGraph& graph() const { return graph_; }
  [[nodiscard]] const IslContext& context() const { return context_; }

  /// The sizes at which a condition on them holds.
  isl::set where(const Expr& condition);
  /// `points` at the sizes where all of `conditions` hold.
  isl::set under(const isl::set& points, const std::vector<Expr>& conditions);

  /// The sizes that the facts about `some` allow.
  isl::set known(const SizeSet& some) {
    return under(context_.universe(), graph_.facts_about(some));
  }

  const Counted<isl::set>& tasks(int task_class) { return class_model(task_class).tasks; }
  /// From each task to the tasks or elements that the branch names, whether or not they exist.
  const Counted<isl::map>& targets(const Branch& branch);
  isl::map no_edges(const Channel& channel);
  /// From senders that exist to the tasks that await them.
  isl::map edges(const Channel& channel);
  /// The tasks for which none of a flow's inputs applies.
  isl::set without_input(FlowId flow);

 private:
  struct ClassModel {
    AffineScope scope;
    isl::set points;  // With the task's key as parameters.
    isl::multi_id key;
    Counted<isl::set> tasks;
  };

  [[nodiscard]] AffineScope new_scope() const;
  [[nodiscard]] isl::multi_id tuple(const std::string& name, const std::string& prefix,
                                    std::size_t size) const;
  const ClassModel& class_model(int task_class);
  isl::set add_indices(const BracketIndices& indices, AffineScope& scope, std::size_t& count) const;
  [[nodiscard]] Counted<isl::set> forget_indices(const isl::set& points, std::size_t count) const;
  [[nodiscard]] isl::set applies(const AffineScope& scope, const Dependency& input) const;

  const PlainGraph& graph_;
  const IslContext& context_;
  std::map<int, ClassModel> classes_;
  std::map<const Endpoint*, Counted<isl::map>> targets_;
  std::map<std::string, isl::set> conditions_;
};

std::vector<std::string> parameters_of(const isl::set& set);
/// Whether a set depends on a parameter that is not one of the graph's sizes.
bool depends_on_product(const Model& model, const isl::set& points);

}  // namespace furl::compiler
