// A graph that depends on its data: Jacobi's iteration for a rod between 0 and 1 degrees, until it
// has settled. Build it with `furlc build 17_converge.cpp -o converge`.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include <furl/furl.hpp>
#include <furl/insert.hpp>

using furl::Index;
using Rod = furl::Vector<double>;
using Tile = furl::Tile<double>;
using ConstTile = furl::Tile<const double>;

void sweep(furl::Inserter& tasks, const Rod& from, Rod& to, furl::TileRef<double> change) {
  const auto larger = [](double one, double other) { return std::max(one, other); };
  const Index last = from.nt - 1;
  for (Index t = 0; t <= last; ++t) {
    const auto relax = [t, last](ConstTile left, ConstTile old, ConstTile right, Tile out,
                                 Tile most) {
      for (Index i = 0; i < old.rows; ++i) {
        const double before = i > 0 ? old[i - 1] : t > 0 ? left[left.rows - 1] : 0;
        const double after = i + 1 < old.rows ? old[i + 1] : t < last ? right[0] : 1;
        out[i] = (before + after) / 2;
        *most = std::max(*most, std::abs(out[i] - old[i]));
      }
    };
    tasks.insert("relax", relax, read(from(std::max<Index>(t - 1, 0))), read(from(t)),
                 read(from(std::min(t + 1, last))), write(to(t)), reduce(change, 0, larger));
  }
}

int main() {
  furl::Context context;
  Rod rod(context, 15, 4);
  Rod next(context, 15, 4);
  furl::Vector<double> change(context, 1);

  furl::Inserter tasks(context);
  for (bool has_settled = false; !has_settled;) {
    tasks.insert(
        "reset", [](Tile most) { *most = 0; }, write(change(0)));
    for (int i = 0; i < 25; ++i) {
      sweep(tasks, rod, next, change(0));
      sweep(tasks, next, rod, change(0));
    }
    // Every rank must take the same decision, so each gets the value.
    tasks.broadcast(change(0));
    has_settled = (*tasks.acquire(read(change(0))))[0] < 1e-9;
  }
  tasks.wait();

  const double middle = rod.gather()[7];
  if (context.rank() == 0) std::printf("the middle has settled at %.6f\n", middle);
}
