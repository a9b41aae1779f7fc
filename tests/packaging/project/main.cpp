// A program outside Furl's tree. Subprojects are built without the dense library, to save time.
#include <cstdio>

#include "relay.jdf.hpp"

#ifndef WITHOUT_LA
#include <furl/la/cholesky.hpp>
#endif

int main() try {
  furl::Context context;
  furl::Vector<long> values(context, 101);
  context.run(relay_graph(values));
#ifndef WITHOUT_LA
  furl::TiledMatrix<double> a(context, {.rows = 8, .columns = 8, .tile_rows = 2});
  a.fill([](furl::Index i, furl::Index j) { return i == j ? 9.0 : 0.0; });
  if (!furl::la::potrf(context, furl::la::Uplo::lower, a).ok()) return 1;
  if (a.gather().back() != 3.0) return 1;
#endif
  if (context.rank() == 0) std::printf("%ld on %d rank(s)\n", *values.tile(0), context.ranks());
} catch (const furl::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
