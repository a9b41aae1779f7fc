// Turns the typed arguments of Inserter::insert() into tables for the runtime.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include <furl/cuda_stream.hpp>
#include <furl/detail/datum.hpp>
#include <furl/detail/graph.hpp>
#include <furl/tile_ref.hpp>

namespace furl::detail {

enum class Mode : std::uint8_t { read, write, read_write, reduce, reduce_in_order };

/// Sets each entry of `into` to the operation's result for it and that of `from`.
using FoldTile = void (*)(const Datum& from, Datum& into);

struct Argument {
  const TileName* name;
  Mode mode;
  // For a reduction.
  FoldTile fold = nullptr;
  std::span<const std::byte> identity{};
};

/// What read(), write() and read_write() give. `T` is const for the first.
template <typename T, Mode M>
struct Use {
  using Entry = T;
  static constexpr Mode mode = M;

  TileName name;

  [[nodiscard]] Argument argument() const { return {&name, M}; }
};

/// What reduce() and reduce_in_order() give.
template <typename T, typename Operation, Mode M>
struct Contribution {
  static_assert(std::is_empty_v<Operation> && std::is_default_constructible_v<Operation>,
                "a reduction's operation must be a function object that captures nothing");
  using Entry = T;
  static constexpr Mode mode = M;

  TileName name;
  T identity;

  [[nodiscard]] Argument argument() const {
    return {&name, M, fold, std::as_bytes(std::span(&identity, 1))};
  }

  static void fold(const Datum& from, Datum& into) {
    const Tile<const T> part = view<const T>(&from);
    const Tile<T> whole = view<T>(&into);
    for (Index j = 0; j < whole.columns; ++j) {
      for (Index i = 0; i < whole.rows; ++i) whole(i, j) = Operation{}(whole(i, j), part(i, j));
    }
  }
};

template <typename U>
concept TaskArgument = requires(const U& use) { use.argument(); };

/// How to keep and call one type of body with one list of arguments.
struct BodyType {
  std::size_t size_bytes;
  std::size_t alignment_bytes;
  void (*move)(void* from, void* to);
  void (*destroy)(void* body);
  void (*on_core)(void* body, const Handle* slots);  ///< May be null, as may the next.
  void (*on_gpu)(void* body, CudaStream& stream, const Handle* slots, const Copy* copies);
  std::span<const Mode> modes;
};

template <typename Body>
void move_body(void* from, void* to) {
  new (to) Body(std::move(*static_cast<Body*>(from)));
}

template <typename Body>
void destroy_body(void* body) {
  static_cast<Body*>(body)->~Body();
}

template <typename Body, typename Indices, typename... Uses>
struct Calls;

/// `Body` is a Variants.
template <typename Body, std::size_t... I, typename... Uses>
struct Calls<Body, std::index_sequence<I...>, Uses...> {
  static constexpr bool has_cpu = !std::is_null_pointer_v<decltype(Body::cpu)>;
  static constexpr bool has_cuda = !std::is_null_pointer_v<decltype(Body::cuda)>;

  static_assert(has_cpu || has_cuda, "a task needs a body");
  static_assert(!has_cpu ||
                    std::is_invocable_v<decltype(Body::cpu)&, Tile<typename Uses::Entry>...>,
                "the body must take a Tile<const T> for each read(), and a Tile<T> for each other");
  static_assert(
      !has_cuda ||
          std::is_invocable_v<decltype(Body::cuda)&, CudaStream&, Tile<typename Uses::Entry>...>,
      "the CUDA body must take a CudaStream&, and then the tiles");

  static void on_core([[maybe_unused]] void* body, [[maybe_unused]] const Handle* slots) {
    if constexpr (has_cpu) {
      static_cast<Body*>(body)->cpu(view<typename Uses::Entry>(slots[I].get())...);
    }
  }

  static void on_gpu([[maybe_unused]] void* body, [[maybe_unused]] CudaStream& stream,
                     [[maybe_unused]] const Handle* slots, [[maybe_unused]] const Copy* copies) {
    if constexpr (has_cuda) {
      static_cast<void>(&is_announced);
      static_cast<Body*>(body)->cuda(stream,
                                     view<typename Uses::Entry>(slots[I].get(), copies[I])...);
    }
  }

  /// Before main(), so that a context knows to open the GPUs.
  static inline const bool is_announced = announce_cuda_body();
  static constexpr std::array<Mode, sizeof...(Uses)> modes{Uses::mode...};
  static constexpr BodyType body_type{sizeof(Body),
                                      alignof(Body),
                                      move_body<Body>,
                                      destroy_body<Body>,
                                      has_cpu ? on_core : nullptr,
                                      has_cuda ? on_gpu : nullptr,
                                      modes};
};

/// Where a message of the program's own goes, or comes from. The handles are MPI's Fortran ones.
struct Envelope {
  int communicator;
  int datatype;
  int rank;
  int tag;
};

}  // namespace furl::detail
