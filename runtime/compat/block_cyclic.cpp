// The block-cyclic distributions of a tiled matrix.
#include <parsec.h>

#include <algorithm>
#include <cstdlib>

#include <furl/detail/tile_store.hpp>

#include "compat/tiled_matrix.hpp"

namespace {

using namespace furl::compat::tiles;
using furl::Index;
using furl::detail::Cyclic;
using Rectangle = parsec_matrix_block_cyclic_t;
using Triangle = parsec_matrix_sym_block_cyclic_t;

Cyclic rows_of(const parsec_grid_2Dcyclic_t& grid) { return {grid.rows, grid.krows, grid.rrank}; }
Cyclic columns_of(const parsec_grid_2Dcyclic_t& grid) {
  return {grid.cols, grid.kcols, grid.crank};
}

// Files place tasks by tiles beyond the matrix, so any will do that is not negative.
template <typename Matrix>
uint32_t rank_at(Collection* collection, Place place) {
  const parsec_grid_2Dcyclic_t& grid = as<Matrix>(collection).grid;
  if (grid.rows * grid.cols == 1) return 0;
  if (place.row < 0 || place.column < 0) return ~0U;
  const Index row = (rows_of(grid).part_of(place.row) + grid.ip) % grid.rows;
  return row * grid.cols + (columns_of(grid).part_of(place.column) + grid.jq) % grid.cols;
}

// How many of a column's local tiles in the triangle lie above `row`.
Index stored_above(const Triangle& matrix, Index row, Index column) {
  const Cyclic rows = rows_of(matrix.grid);
  if (matrix.uplo == PARSEC_MATRIX_UPPER) return rows.owned_before(std::min(row, column + 1));
  return std::max<Index>(rows.owned_before(row) - rows.owned_before(column), 0);
}

Index position_of(const Triangle& matrix, Place place) {
  const Cyclic columns = columns_of(matrix.grid);
  Index position = stored_above(matrix, place.row, place.column);
  for (Index j = columns.next_owned(0); j < place.column; j = columns.next_owned(j + 1)) {
    position += stored_above(matrix, matrix.super.lmt, j);
  }
  return position;
}

template <typename Matrix>
void check_local(Matrix& matrix, Place place, bool is_stored) {
  const parsec_tiled_matrix_t& whole = matrix.super;
  const bool exists = is_stored && place.row >= 0 && place.row < whole.lmt && place.column >= 0 &&
                      place.column < whole.lnt;
  if (!exists || rank_at<Matrix>(&matrix.super.super, place) != whole.super.myrank) {
    parsec_fatal("rank %u has no tile (%" PRId64 ", %" PRId64 ") of a matrix of %d x %d tiles",
                 whole.super.myrank, place.row, place.column, whole.lmt, whole.lnt);
  }
}

template <typename Matrix>
parsec_data_t* data_at(Matrix& matrix, Place place, Index position, Index entries_before) {
  auto* const entries = static_cast<std::byte*>(matrix.mat);
  const Index entry_bytes = parsec_datadist_getsizeoftype(matrix.super.mtype);
  return parsec_tiled_matrix_create_data(
      &matrix.super, entries != nullptr ? entries + entries_before * entry_bytes : nullptr,
      static_cast<int>(position), key_at(&matrix.super.super, place));
}

parsec_data_t* rectangle_data_at(Collection* collection, Place place) {
  auto& matrix = as<Rectangle>(collection);
  check_local(matrix, place, true);
  const parsec_tiled_matrix_t& whole = matrix.super;
  const Index row = rows_of(matrix.grid).owned_before(place.row);
  const Index column = columns_of(matrix.grid).owned_before(place.column);
  const Index position = row + column * matrix.nb_elem_r;
  return data_at(matrix, place, position,
                 whole.storage == PARSEC_MATRIX_TILE
                     ? position * static_cast<Index>(whole.bsiz)
                     : row * whole.mb + column * whole.nb * whole.llm);
}

parsec_data_t* triangle_data_at(Collection* collection, Place place) {
  auto& matrix = as<Triangle>(collection);
  const bool is_upper = matrix.uplo == PARSEC_MATRIX_UPPER;
  check_local(matrix, place, is_upper ? place.row <= place.column : place.row >= place.column);
  const Index position = position_of(matrix, place);
  return data_at(matrix, place, position, position * static_cast<Index>(matrix.super.bsiz));
}

// Transposes each group of `parts` x `run` indices. A result beyond the matrix is mapped again,
// which keeps this a permutation.
Index behind_view(Index i, Index parts, Index run, Index size) {
  if (i < 0 || i >= size) return i;
  const auto next = [&](Index at) {
    return at - at % (parts * run) + at % run * parts + at / run % parts;
  };
  for (i = next(i); i >= size;) i = next(i);
  return i;
}

// A view has its origin's tiles, which have no runs.
Place behind_view(Collection* collection, Place place) {
  const auto& view = as<Rectangle>(collection);
  return {behind_view(place.row, view.grid.rows, view.grid.krows, view.super.lmt),
          behind_view(place.column, view.grid.cols, view.grid.kcols, view.super.lnt)};
}

template <auto Answer>
auto through_view(Collection* collection, Place place) {
  return Answer(&as<Rectangle>(collection).viewed->super.super, behind_view(collection, place));
}

template <auto RankAt, auto DataAt>
void set_callbacks(Collection& collection) {
  collection.rank_of = by_indices<RankAt>;
  collection.rank_of_key = by_key<RankAt>;
  collection.data_of = by_indices<DataAt>;
  collection.data_of_key = by_key<DataAt>;
}

template <typename Matrix, auto DataAt>
void distribute(Matrix& matrix, Index local_tiles) {
  matrix.mat = nullptr;
  matrix.super.nb_local_tiles = static_cast<int>(local_tiles);
  matrix.super.data_map = static_cast<parsec_data_t**>(std::calloc(local_tiles + 1, sizeof(void*)));
  if (matrix.super.data_map == nullptr) parsec_fatal("no memory for the tiles of a matrix");
  set_callbacks<rank_at<Matrix>, DataAt>(matrix.super.super);
}

}  // namespace

void parsec_grid_2Dcyclic_init(parsec_grid_2Dcyclic_t* grid, int rank, int p, int q, int kp, int kq,
                               int ip, int jq) {
  if (p < 1 || q < 1 || kp < 1 || kq < 1 || ip < 0 || jq < 0) {
    parsec_fatal("a grid cannot have %d x %d ranks, runs of %d x %d and its start at (%d, %d)", p,
                 q, kp, kq, ip, jq);
  }
  *grid = {rank, p, q, ip, jq, kp, kq, -1, -1};
  if (rank < 0 || rank >= p * q) return;
  grid->rrank = (rank / q + p - ip % p) % p;
  grid->crank = (rank % q + q - jq % q) % q;
}

void parsec_matrix_block_cyclic_init(parsec_matrix_block_cyclic_t* matrix,
                                     parsec_matrix_type_t type, parsec_matrix_storage_t storage,
                                     int myrank, int mb, int nb, int lm, int ln, int i, int j,
                                     int m, int n, int p, int q, int kp, int kq, int ip, int jq) {
  parsec_tiled_matrix_t& whole = matrix->super;
  parsec_tiled_matrix_init(&whole, type, storage, parsec_matrix_block_cyclic_type, p * q, myrank,
                           mb, nb, lm, ln, i, j, m, n);
  parsec_grid_2Dcyclic_init(&matrix->grid, myrank, p, q, kp, kq, ip, jq);
  matrix->viewed = nullptr;
  matrix->nb_elem_r = static_cast<int>(rows_of(matrix->grid).owned_before(whole.lmt));
  matrix->nb_elem_c = static_cast<int>(columns_of(matrix->grid).owned_before(whole.lnt));
  if (storage == PARSEC_MATRIX_TILE) {
    whole.llm = matrix->nb_elem_r * mb;
    whole.lln = matrix->nb_elem_c * nb;
  } else {
    set_tile_type(whole, std::max(whole.llm, mb));
  }
  distribute<Rectangle, rectangle_data_at>(*matrix, Index{matrix->nb_elem_r} * matrix->nb_elem_c);
}

void parsec_matrix_block_cyclic_lapack_init(parsec_matrix_block_cyclic_t* matrix,
                                            parsec_matrix_type_t type,
                                            parsec_matrix_storage_t storage, int myrank, int mb,
                                            int nb, int lm, int ln, int i, int j, int m, int n,
                                            int p, int q, int kp, int kq, int ip, int jq,
                                            int local_rows, int local_columns) {
  parsec_matrix_block_cyclic_init(matrix, type, storage, myrank, mb, nb, lm, ln, i, j, m, n, p, q,
                                  kp, kq, ip, jq);
  if (storage == PARSEC_MATRIX_TILE) return;
  matrix->super.llm = local_rows;
  matrix->super.lln = local_columns;
  set_tile_type(matrix->super, std::max(local_rows, mb));
}

void parsec_matrix_block_cyclic_kview(parsec_matrix_block_cyclic_t* view,
                                      parsec_matrix_block_cyclic_t* origin, int kp, int kq) {
  const parsec_grid_2Dcyclic_t grid = origin->grid;
  if (grid.krows != 1 || grid.kcols != 1) parsec_fatal("a matrix with runs cannot have a view");
  if (view == origin) parsec_fatal("a matrix cannot become its own view");
  *view = *origin;
  view->viewed = origin;
  parsec_grid_2Dcyclic_init(&view->grid, grid.rank, grid.rows, grid.cols, kp, kq, grid.ip, grid.jq);
  set_callbacks<through_view<rank_at<Rectangle>>, through_view<rectangle_data_at>>(
      view->super.super);
}

void parsec_matrix_sym_block_cyclic_init(parsec_matrix_sym_block_cyclic_t* matrix,
                                         parsec_matrix_type_t type, int myrank, int mb, int nb,
                                         int lm, int ln, int i, int j, int m, int n, int p, int q,
                                         parsec_matrix_uplo_t uplo) {
  parsec_tiled_matrix_init(&matrix->super, type, PARSEC_MATRIX_TILE,
                           parsec_matrix_sym_block_cyclic_type, p * q, myrank, mb, nb, lm, ln, i, j,
                           m, n);
  parsec_grid_2Dcyclic_init(&matrix->grid, myrank, p, q, 1, 1, 0, 0);
  matrix->uplo = uplo;
  distribute<Triangle, triangle_data_at>(*matrix, position_of(*matrix, {0, matrix->super.lnt}));
}
