// The elements of a furl::Collection, made when first used.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include <furl/context.hpp>
#include <furl/detail/datum.hpp>

namespace furl::detail {

class ElementMap {
 public:
  explicit ElementMap(Context& context);
  ElementMap(ElementMap&& other) noexcept;
  ~ElementMap();

  [[nodiscard]] Context& context() const { return *context_; }
  /// Returns `rank`, which the user gave for `key`, if the context has such a rank.
  [[nodiscard]] int checked_rank(int rank, std::span<const Index> key) const;
  /// Throws unless `owner` is this rank. Calls `attach` the first time that it sees `key`.
  Element& find(std::span<const Index> key, int owner,
                const std::function<void(Element&)>& attach) const;

 private:
  struct Table;
  Context* context_;
  std::unique_ptr<Table> table_;
};

}  // namespace furl::detail
