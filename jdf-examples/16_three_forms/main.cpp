// The third form, and a program that runs all three.
#include <algorithm>
#include <cstdio>

#include <furl/insert.hpp>

#include "derived.jdf.hpp"
#include "kernels.hpp"
#include "written.jdf.hpp"

using furl::Index;
using Matrix = furl::TiledMatrix<double>;

// The same loops, with each call inserted as a task.
void inserted(Matrix& A) {
  furl::Inserter tasks(A.context());
  for (Index k = 0; k < A.nt; ++k) {
    tasks.insert("factor", factor, read_write(A(k, k)));
    for (Index i = k + 1; i < A.nt; ++i) {
      tasks.insert("solve", solve, read(A(k, k)), read_write(A(i, k)));
      for (Index j = k + 1; j <= i; ++j) {
        tasks.insert("update", update, read(A(i, k)), read(A(j, k)), read_write(A(i, j)));
      }
    }
  }
  tasks.wait();
}

template <typename F>
std::vector<double> factor_by(furl::Context& context, F form) {
  Matrix A(context, {.rows = 300, .columns = 300, .tile_rows = 32});
  A.fill([](Index i, Index j) { return 1 / static_cast<double>(1 + i + j) + (i == j ? 1 : 0); });
  form(A);
  return A.gather();
}

int main() {
  furl::Context context;
  const auto first = factor_by(context, [&](Matrix& A) { context.run(written_graph(A)); });
  const auto second = factor_by(context, [&](Matrix& A) { context.run(derived_graph(A)); });
  const auto third = factor_by(context, inserted);
  if (context.rank() != 0) return 0;
  std::printf("L(0, 0) = %.6f, and the three forms %s\n", first[0],
              first == second && second == third ? "agree" : "differ");
}
