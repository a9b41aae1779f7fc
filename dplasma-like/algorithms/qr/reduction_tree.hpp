// The order in which tile QR eliminates the tile rows of panel k.
//
// Rows k to k + chains - 1 are the heads, whose tiles are made triangular. Each head eliminates
// every `chains`-th row under it, from the top down. Then the heads are folded in half, at the
// distances ..., 4, 2, 1, until row k is left. One chain is the flat tree, and a chain for each row
// the binary tree. If `chains` is a multiple of the grid's rows, no chain leaves its rank.
//
// furlc checks the graphs through these functions, so they have no loops and stay short.
#pragma once

#include <algorithm>

#include <furl/tile.hpp>

namespace furl::la {

struct ReductionTree {
  Index rows;    ///< Of tiles.
  Index chains;  ///< From 1 to `most_chains`.
};

constexpr Index most_chains = 1024;

/// std::bit_floor, for 0 <= n < most_chains.
constexpr Index power_up_to(Index n) {
  if (n < 16) return n < 4 ? (n < 2 ? n : 2) : (n < 8 ? 4 : 8);
  if (n < 64) return n < 32 ? 16 : 32;
  return n < 256 ? (n < 128 ? 64 : 128) : (n < 512 ? 256 : 512);
}

/// The first row that is not a head.
constexpr Index end_of_heads(ReductionTree tree, Index k) {
  return std::min(k + tree.chains, tree.rows);
}

/// The head that eliminates row i > k.
constexpr Index pivot_of(ReductionTree tree, Index k, Index i) {
  return i - k >= tree.chains ? k + (i - k) % tree.chains : i - power_up_to(i - k);
}

/// A head and its victims form a ring: its first victim follows the head itself, and the head
/// follows its last.
constexpr Index next_victim(ReductionTree tree, Index k, Index head, Index i) {
  const bool is_in_chain = i == head || i - k >= tree.chains;
  if (is_in_chain && i + tree.chains < tree.rows) return i + tree.chains;
  const Index distance =
      is_in_chain ? power_up_to(end_of_heads(tree, k) - 1 - head) : (i - head) / 2;
  return distance > head - k ? head + distance : head;
}

constexpr Index previous_victim(ReductionTree tree, Index k, Index head, Index i) {
  if (i - k >= tree.chains) return i - tree.chains;
  const Index distance = i != head ? 2 * (i - head) : head == k ? 1 : 2 * power_up_to(head - k);
  if (head + distance < end_of_heads(tree, k)) return head + distance;
  return head + (tree.rows - 1 - head) / tree.chains * tree.chains;
}

}  // namespace furl::la
