// Collections in pairs: one on rank 0 for the sequential program, and one spread out for the graph.
#pragma once

#include <cstring>
#include <vector>

#include <furl/furl.hpp>

namespace furl::test {

inline Context& context() {
  static Context shared({.threads = 2, .gpus = 0});
  return shared;
}

template <typename Collection>
struct Twins {
  Collection sequential;
  Collection spread;

  template <typename F>
  void fill(F value) {
    sequential.fill(value);
    spread.fill(value);
  }

  /// Bit for bit. Collective.
  [[nodiscard]] bool agree() const {
    const auto one = sequential.gather();
    const auto other = spread.gather();
    return one.empty() || std::memcmp(one.data(), other.data(), one.size() * sizeof(one[0])) == 0;
  }
};

template <typename T>
struct Matrices : Twins<TiledMatrix<T>> {
  template <typename F>
  Matrices(Index rows, Index columns, Index tile, F value)
      : Twins<TiledMatrix<T>>{{context(),
                               {.rows = rows,
                                .columns = columns,
                                .tile_rows = tile,
                                .owner = [](Index, Index) { return 0; }}},
                              {context(), {.rows = rows, .columns = columns, .tile_rows = tile}}} {
    this->fill(value);
  }
};

template <typename T>
Twins<Vector<T>> vectors(Index size, Index tile) {
  return {{context(), size, tile, [](Index) { return 0; }}, {context(), size, tile}};
}

/// Runs `loops` on rank 0, and then `graph` everywhere.
template <typename Loops, typename Graph>
void run_both(const Loops& loops, const Graph& graph) {
  if (context().rank() == 0) loops();
  context().run(graph);
}

}  // namespace furl::test
