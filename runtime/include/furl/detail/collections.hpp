// How generated code reaches a collection. Any class will do that has these const members, each
// taking the collection's indices where it says `...`:
//
//   Element                   the type of the entries
//   context()
//   rank_of(...)              throws if there is no such tile
//   element(...)              throws unless this rank owns it
//   extent_of(...)            the size that NEW has by default in a task placed there
//   next_local(dimension, i)  skips indices from `i` on at which this rank surely owns nothing
//   describe()                what must be the same on every rank
//   is_split()                optional: whether Nested::split() made it, or what it is a view of
#pragma once

#include <string>
#include <type_traits>

#include <furl/context.hpp>
#include <furl/detail/datum.hpp>
#include <furl/detail/formula.hpp>
#include <furl/error.hpp>

namespace furl::detail {

template <typename C>
using CollectionOf = std::remove_cvref_t<std::remove_pointer_t<std::remove_cvref_t<C>>>;

template <typename C>
using ElementOf = typename CollectionOf<C>::Element;

/// A global that is a collection or points to one.
template <typename C>
const CollectionOf<C>& collection(const C& global) {
  if constexpr (std::is_pointer_v<C>) {
    if (global == nullptr) throw Error("a collection is a null pointer");
    return *global;
  } else {
    return global;
  }
}

/// The element that a flow with entries of type `T` reads or writes.
template <typename T, typename C, typename... I>
Element& element(const C& source, I... indices) {
  static_assert(std::is_void_v<T> || std::is_void_v<typename C::Element> ||
                    std::is_same_v<T, typename C::Element>,
                "this flow and this collection have entries of different types");
  return source.element(indices...);
}

/// The size of NEW data with entries of type `T`. An untyped flow takes the entries of `like`.
template <typename T>
Extent extent_for(Extent like) {
  if constexpr (!std::is_void_v<T>) {
    static_assert(std::is_trivially_copyable_v<T>, "Furl moves entries between ranks as bytes");
    like.entry_bytes = sizeof(T);
  }
  return like;
}

/// `for (Index i : LocalRange(A, dimension, first, last))` skips what this rank cannot own.
template <typename C>
class LocalRange {
 public:
  LocalRange(const C& source, int dimension, Index first, Index last)
      : source_(&source),
        dimension_(dimension),
        value_(source.next_local(dimension, first)),
        last_(last) {}

  // Not a copy of the range: in a coroutine's frame, reading that back as a whole would stall on
  // the stores that have just made it.
  struct Cursor {
    LocalRange* range;

    Index operator*() const { return range->value_; }
    void operator++() const {
      range->value_ = range->source_->next_local(range->dimension_, range->value_ + 1);
    }
    bool operator!=(Range::End /*end*/) const { return range->value_ <= range->last_; }
  };

  [[nodiscard]] Cursor begin() { return {this}; }
  [[nodiscard]] static Range::End end() { return {}; }

 private:
  const C* source_;
  int dimension_;
  Index value_;
  Index last_;
};

/// Stands for a collection that a .jdf declares with PaRSEC's types, or with none. Any of Furl's
/// collections with that many indices converts to it, and is borrowed.
template <typename... I>
class UntypedCollection {
 public:
  using Element = void;

  UntypedCollection() = default;

  template <typename C>
  UntypedCollection(const C* source) : source_(source), operations_(&operations_for<C>) {}

  template <typename C>
    requires requires { typename C::Element; }
  UntypedCollection(const C& source) : UntypedCollection(&source) {}

  [[nodiscard]] Context& context() const {
    if (source_ == nullptr) throw Error("a collection is a null pointer");
    return operations_->context(source_);
  }
  [[nodiscard]] std::string describe() const { return operations_->describe(source_); }
  [[nodiscard]] bool is_split() const { return operations_->is_split(source_); }
  [[nodiscard]] int rank_of(I... i) const { return operations_->rank_of(source_, i...); }
  [[nodiscard]] detail::Element& element(I... i) const {
    return operations_->element(source_, i...);
  }
  [[nodiscard]] Extent extent_of(I... i) const { return operations_->extent_of(source_, i...); }
  [[nodiscard]] Index next_local(int dimension, Index i) const {
    return operations_->next_local(source_, dimension, i);
  }

 private:
  struct Operations {
    Context& (*context)(const void*);
    std::string (*describe)(const void*);
    bool (*is_split)(const void*);
    int (*rank_of)(const void*, I...);
    detail::Element& (*element)(const void*, I...);
    Extent (*extent_of)(const void*, I...);
    Index (*next_local)(const void*, int, Index);
  };

  template <typename C>
  static constexpr Operations operations_for{
      [](const void* c) -> Context& { return static_cast<const C*>(c)->context(); },
      [](const void* c) { return static_cast<const C*>(c)->describe(); },
      [](const void* c) { return detail::is_split(*static_cast<const C*>(c)); },
      [](const void* c, I... i) { return static_cast<const C*>(c)->rank_of(i...); },
      [](const void* c, I... i) -> auto& { return static_cast<const C*>(c)->element(i...); },
      [](const void* c, I... i) { return static_cast<const C*>(c)->extent_of(i...); },
      [](const void* c, int d, Index i) { return static_cast<const C*>(c)->next_local(d, i); },
  };

  const void* source_ = nullptr;
  const Operations* operations_ = nullptr;
};

}  // namespace furl::detail
