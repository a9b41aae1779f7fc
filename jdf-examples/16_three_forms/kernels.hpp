// The steps of a Cholesky factorization, which all three forms call.
#pragma once

#include <cblas.h>
#include <lapacke.h>

#include <stdexcept>

#include <furl/furl.hpp>

inline int size(furl::Index count) { return static_cast<int>(count); }

inline void factor(furl::Tile<double> d) {
  if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', size(d.rows), d.data, size(d.ld)) != 0) {
    throw std::domain_error("the matrix is not positive definite");
  }
}

inline void solve(furl::Tile<const double> d, furl::Tile<double> p) {
  cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, size(p.rows),
              size(p.columns), 1, d.data, size(d.ld), p.data, size(p.ld));
}

inline void update(furl::Tile<const double> p, furl::Tile<const double> q, furl::Tile<double> c) {
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, size(c.rows), size(c.columns),
              size(p.columns), -1, p.data, size(p.ld), q.data, size(q.ld), 1, c.data, size(c.ld));
}
