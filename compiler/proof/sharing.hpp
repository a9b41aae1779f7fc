// Which parts of a file can race, as far as its text says.
#pragma once

#include <vector>

#include "proof/channel.hpp"

namespace furl::compiler {

/// Looks at either the typed or the untyped data of a program, which it borrows. PaRSEC's reshapes
/// copy some part of a tile that only the running program knows, so they are passed over.
class Sharing {
 public:
  Sharing(const Program& program, bool untyped);

  [[nodiscard]] bool has_writer() const;
  /// The inputs from collections and the write-backs.
  [[nodiscard]] const std::vector<Branch>& element_uses() const { return element_uses_; }
  [[nodiscard]] bool is_const(int collection) const { return is_const_[collection]; }
  [[nodiscard]] bool writes_element(const Branch& use) const;

  [[nodiscard]] bool concerns(const Flow& flow) const;
  [[nodiscard]] bool writes_in_place(const Flow& flow) const;
  /// Whether the consumer gets the very memory that the producer had.
  [[nodiscard]] bool hands_on(const Channel& channel) const;

 private:
  const Program* program_;
  bool untyped_;
  std::vector<bool> is_const_;
  std::vector<Branch> element_uses_;
};

}  // namespace furl::compiler
