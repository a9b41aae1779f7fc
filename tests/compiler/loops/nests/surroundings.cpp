// What stands around the loops, of which the prologue must keep enough and not too much.
#include <complex>

#include <furl/vector.hpp>

using Tile = furl::Tile<double>;

extern const double gravity = 9.75;
extern "C" const double weights[] = {0.5, 0.25};
[[maybe_unused]] int made = 0, ended = 0;
thread_local double scratch;

struct Census {
  Census() { ++made; }
  ~Census() { ++ended; }
} census;

constexpr int n = 3;

template <int K>
constexpr int twice() {
  return 2 * K;
}

void shift(Tile y, double by) {
#pragma GCC unroll 2
  for (furl::Index e = 0; e < y.rows; ++e) y[e] += by;
}

namespace app {

static void fall(furl::Tile<const double> x, Tile y, double scale) {
  scratch = gravity * weights[1];
#pragma GCC unroll 4
  for (furl::Index e = 0; e < y.rows; ++e) y[e] = y[e] * scale + scratch * x[e];
}

void surroundings(const furl::Vector<double>& X, furl::Vector<double>& Y, const double& alpha,
                  const std::complex<double>& z, const bool& up) {
  const double six = twice<n>();
#pragma GCC unroll 8
  for (int n = 1; n < Y.nt; ++n) {
    if (up) {
      fall(X(n - 1), Y(n), alpha);
    } else {
      fall(Y(n - 1), Y(n), z.imag());
    }
    shift(Y(n), six + n);
  }
}

// None of these changes what the loops' names mean.
[[maybe_unused]] constexpr int alpha = 1;
[[maybe_unused]] constexpr int six = 7;
using Vector = furl::Vector<double>;

}  // namespace app

namespace unrelated {
inline void shift(Tile, double) {}
}  // namespace unrelated

using namespace app;
