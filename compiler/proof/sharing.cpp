#include "proof/sharing.hpp"

#include <algorithm>

#include "analysis/cpp_type.hpp"
#include "analysis/interface.hpp"
#include "analysis/reductions.hpp"

namespace furl::compiler {
namespace {

bool converts(const Branch& branch) { return may_convert(*branch.dependency); }

}  // namespace

Sharing::Sharing(const Program& program, bool untyped) : program_(&program), untyped_(untyped) {
  for (const Global& global : program.globals) is_const_.push_back(classify(global.type).is_const);
  for (const Branch& branch : branches_of(program)) {
    if (branch.endpoint->kind != Endpoint::Kind::collection) continue;
    if (concerns(*branch.flow) && !converts(branch)) element_uses_.push_back(branch);
  }
}

bool Sharing::concerns(const Flow& flow) const {
  return flow.access != Access::control && (flow.element_type == "void") == untyped_;
}

// PaRSEC's files often take the tiles of a const matrix as RW, only to send them on.
bool Sharing::writes_element(const Branch& use) const {
  if (is_const(use.endpoint->target)) return false;
  if (!use.dependency->is_input) return true;
  return use.flow->access == Access::read_write && !reduces(*use.flow);
}

bool Sharing::writes_in_place(const Flow& flow) const {
  return concerns(flow) && flow.in_place && flow.access == Access::read_write;
}

bool Sharing::hands_on(const Channel& channel) const {
  return concerns(flow_at(*program_, channel.to)) &&
         std::ranges::none_of(channel.inputs, converts) &&
         std::ranges::none_of(channel.outputs, converts);
}

bool Sharing::has_writer() const {
  const auto writes = [&](const Branch& use) { return writes_element(use); };
  const auto in_place = [&](const Branch& branch) { return writes_in_place(*branch.flow); };
  return std::ranges::any_of(element_uses_, writes) ||
         std::ranges::any_of(branches_of(*program_), in_place);
}

}  // namespace furl::compiler
