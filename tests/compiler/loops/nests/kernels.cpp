#include "kernels.hpp"

#include <cmath>

namespace kernels {
namespace {

using furl::Index;

/// Turns `head` and the rows of column `j` of `v` from `first` on into a reflector.
double make_reflector(double& head, Tile v, Index first, Index j) {
  double squares = head * head;
  for (Index i = first; i < v.rows; ++i) squares += v(i, j) * v(i, j);
  const double beta = -std::copysign(std::sqrt(squares), head);
  for (Index i = first; i < v.rows; ++i) v(i, j) /= head - beta;
  const double tau = (beta - head) / beta;
  head = beta;
  return tau;
}

/// Applies it to row `j` of `top` and the same rows of `c`, from column `from` on.
void reflect(ConstTile v, Index first, Index j, double tau, Tile top, Tile c, Index from) {
  for (Index column = from; column < c.columns; ++column) {
    double sum = top(j, column);
    for (Index i = first; i < v.rows; ++i) sum += v(i, j) * c(i, column);
    top(j, column) -= tau * sum;
    for (Index i = first; i < v.rows; ++i) c(i, column) -= tau * sum * v(i, j);
  }
}

}  // namespace

void factor(Tile d) {
  for (Index j = 0; j < d.rows; ++j) {
    for (Index i = j; i < d.rows; ++i) {
      for (Index k = 0; k < j; ++k) d(i, j) -= d(i, k) * d(j, k);
      d(i, j) = i == j ? std::sqrt(d(j, j)) : d(i, j) / d(j, j);
    }
  }
}

void solve(ConstTile d, Tile p) {
  for (Index j = 0; j < p.columns; ++j) {
    for (Index i = 0; i < p.rows; ++i) {
      for (Index k = 0; k < j; ++k) p(i, j) -= p(i, k) * d(j, k);
      p(i, j) /= d(j, j);
    }
  }
}

void update_diagonal(ConstTile p, Tile d) { update(p, p, d); }

void update(ConstTile p, ConstTile q, Tile c) {
  for (Index j = 0; j < c.columns; ++j) {
    for (Index i = 0; i < c.rows; ++i) {
      for (Index k = 0; k < p.columns; ++k) c(i, j) -= p(i, k) * q(j, k);
    }
  }
}

void eliminate(Tile d) {
  for (Index k = 0; k < d.rows; ++k) {
    for (Index i = k + 1; i < d.rows; ++i) {
      d(i, k) /= d(k, k);
      for (Index j = k + 1; j < d.rows; ++j) d(i, j) -= d(i, k) * d(k, j);
    }
  }
}

void solve_row(ConstTile d, Tile r) {
  for (Index j = 0; j < r.columns; ++j) {
    for (Index i = 0; i < r.rows; ++i) {
      for (Index k = 0; k < i; ++k) r(i, j) -= d(i, k) * r(k, j);
    }
  }
}

void solve_column(ConstTile d, Tile p) {
  for (Index j = 0; j < p.columns; ++j) {
    for (Index i = 0; i < p.rows; ++i) {
      for (Index k = 0; k < j; ++k) p(i, j) -= p(i, k) * d(k, j);
      p(i, j) /= d(j, j);
    }
  }
}

void multiply(double alpha, ConstTile a, ConstTile b, Tile c) {
  for (Index j = 0; j < c.columns; ++j) {
    for (Index i = 0; i < c.rows; ++i) {
      for (Index k = 0; k < a.columns; ++k) c(i, j) += alpha * a(i, k) * b(k, j);
    }
  }
}

void scale(double beta, Tile c) {
  for (Index j = 0; j < c.columns; ++j) {
    for (Index i = 0; i < c.rows; ++i) c(i, j) *= beta;
  }
}

void geqrt(Tile a, Tile t) {
  for (Index j = 0; j < a.columns; ++j) {
    t[j] = make_reflector(a(j, j), a, j + 1, j);
    reflect(a, j + 1, j, t[j], a, a, j + 1);
  }
}

void tsqrt(Tile r, Tile a, Tile t) {
  for (Index j = 0; j < a.columns; ++j) {
    t[j] = make_reflector(r(j, j), a, 0, j);
    reflect(a, 0, j, t[j], r, a, j + 1);
  }
}

void ormqr(ConstTile v, ConstTile t, Tile c) {
  for (Index j = 0; j < v.columns; ++j) reflect(v, j + 1, j, t[j], c, c, 0);
}

void tsmqr(Tile top, Tile c, ConstTile v, ConstTile t) {
  for (Index j = 0; j < v.columns; ++j) reflect(v, 0, j, t[j], top, c, 0);
}

void relax(ConstTile left, ConstTile middle, ConstTile right, Tile next) {
  for (Index i = 0; i < next.rows; ++i) {
    const double before = i == 0 ? left[left.rows - 1] : middle[i - 1];
    const double after = i == next.rows - 1 ? right[0] : middle[i + 1];
    next[i] = (before + middle[i] + after) / 3;
  }
}

void cell(ConstTile up, ConstTile left, Tile here) {
  for (Index j = 0; j < here.columns; ++j) {
    for (Index i = 0; i < here.rows; ++i) {
      here(i, j) += 0.3 * (i == 0 ? up(up.rows - 1, j) : here(i - 1, j)) +
                    0.6 * (j == 0 ? left(i, left.columns - 1) : here(i, j - 1));
    }
  }
}

}  // namespace kernels
