#pragma once

#include <cstdint>
#include <vector>

#include <furl/collection.hpp>
#include <furl/vector.hpp>

namespace shapes {

enum class Direction { up, down };

struct Options {
  int size;
  short block;
};

void corners(furl::Vector<std::uint64_t>& A, furl::Vector<std::uint64_t>& B,
             furl::Collection<std::uint64_t, 3>& cube, std::size_t count, const Options& options,
             Direction RW, const std::vector<double>& weights, bool);

}  // namespace shapes
