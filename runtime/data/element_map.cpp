#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include <furl/detail/element_map.hpp>
#include <furl/error.hpp>

namespace furl::detail {

struct ElementMap::Table {
  struct Before {
    using is_transparent = void;
    bool operator()(std::span<const Index> a, std::span<const Index> b) const {
      return std::ranges::lexicographical_compare(a, b);
    }
  };

  std::shared_mutex lock;
  std::map<std::vector<Index>, std::unique_ptr<Element>, Before> elements;
};

ElementMap::ElementMap(Context& context) : context_(&context), table_(std::make_unique<Table>()) {}
ElementMap::ElementMap(ElementMap&& other) noexcept = default;
ElementMap::~ElementMap() = default;

int ElementMap::checked_rank(int rank, std::span<const Index> key) const {
  if (rank >= 0 && rank < context_->ranks()) return rank;
  throw Error(fmt::format("the owner function gives tile ({}) to rank {}, of {} ranks",
                          fmt::join(key, ", "), rank, context_->ranks()));
}

Element& ElementMap::find(std::span<const Index> key, int owner,
                          const std::function<void(Element&)>& attach) const {
  if (owner != context_->rank()) {
    throw Error(fmt::format("tile ({}) lives on rank {} and cannot be reached from rank {}",
                            fmt::join(key, ", "), owner, context_->rank()));
  }
  auto& elements = table_->elements;
  {
    const std::shared_lock lock(table_->lock);
    if (const auto found = elements.find(key); found != elements.end()) return *found->second;
  }
  const std::lock_guard lock(table_->lock);
  if (const auto found = elements.find(key); found != elements.end()) return *found->second;
  auto element = std::make_unique<Element>();
  attach(*element);
  return *elements.emplace(std::vector(key.begin(), key.end()), std::move(element)).first->second;
}

}  // namespace furl::detail
