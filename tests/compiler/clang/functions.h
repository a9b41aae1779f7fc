/* Both Clang and the compiler of lifting_test.cpp read this header. */
#ifndef FUNCTIONS_H
#define FUNCTIONS_H

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <cstdlib>

#define BLOCK 4
#define CEILING(a, b) (((a) + (b) - 1) / (b))
#define NEXT (k + 1)
#define LEAST(a, b) ({ int first = (a), second = (b); first < second ? first : second; })
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

enum { lower = 121, upper, both = upper + BLOCK };
enum class Side { left = -1, right };
static const int halo = 2 * BLOCK - 7;

struct Shape { int rows; };
struct Grid { int mt; Shape shape; unsigned count; double ratio; };

static inline int last_tile(const Grid* grid) { return grid->mt - 1; }
static inline long rows_of(const Shape& shape) { return shape.rows; }
static inline int size_of(int index, int start, int end) {
  if (start == end) return 9;
  if (index == start) return BLOCK - halo;
  else if (index == end) index *= 2;
  return index;
}
static inline void bump(int* x) { ++*x; }
static inline int bumped(int& x) { return ++x; }
static inline int log_2(int n) { return n <= 1 ? 0 : 1 + log_2(n / 2); }

namespace shapes {
template <int Width, typename T>
constexpr T padded(T n) { return CEILING(n, Width) * Width; }
}

#endif
