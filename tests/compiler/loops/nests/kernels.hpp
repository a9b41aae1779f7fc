// Plain kernels for the nests beside this file. Each gives the same bits wherever it runs.
#pragma once

#include <furl/tile.hpp>

namespace kernels {

using Tile = furl::Tile<double>;
using ConstTile = furl::Tile<const double>;

/// d = chol(d).
void factor(Tile d);
/// p = p d^-T.
void solve(ConstTile d, Tile p);
/// d -= p p^T.
void update_diagonal(ConstTile p, Tile d);
/// c -= p q^T.
void update(ConstTile p, ConstTile q, Tile c);

/// d = L U.
void eliminate(Tile d);
/// r = L^-1 r.
void solve_row(ConstTile d, Tile r);
/// p = p U^-1.
void solve_column(ConstTile d, Tile p);
/// c += alpha a b.
void multiply(double alpha, ConstTile a, ConstTile b, Tile c);
void scale(double beta, Tile c);

/// Householder QR of a square tile, and of a triangle on a tile. `t` gets the scalar factors.
void geqrt(Tile a, Tile t);
void tsqrt(Tile r, Tile a, Tile t);
/// These apply the reflectors.
void ormqr(ConstTile v, ConstTile t, Tile c);
void tsmqr(Tile top, Tile c, ConstTile v, ConstTile t);

void relax(ConstTile left, ConstTile middle, ConstTile right, Tile next);
void cell(ConstTile up, ConstTile left, Tile here);

}  // namespace kernels
