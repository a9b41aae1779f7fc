/* The distributions, as each rank of a 2 x 3 grid would see them, and the datatypes. */
#include "parsec/data_dist/matrix/sym_two_dim_rectangle_cyclic.h"
#include "support.h"

static int entries[400];

static int offset_of(parsec_data_collection_t* matrix, int i, int j) {
  return (int)((int*)parsec_data_get_ptr(matrix->data_of(matrix, i, j), 0) - entries);
}

static void test_rectangle(int rank, parsec_matrix_storage_t storage) {
  parsec_matrix_block_cyclic_t a;
  parsec_data_collection_t* tiles = &a.super.super;
  const int tile_rows = rank < 3 ? 2 : 3, rows = rank < 3 ? 6 : 8;
  parsec_matrix_block_cyclic_lapack_init(&a, PARSEC_MATRIX_INTEGER, storage, rank, 3, 2, 14, 11, 0,
                                         0, 14, 11, 2, 3, 2, 1, 1, 0, rows, 4);
  a.mat = entries;
  CHECK(a.super.mt == 5 && a.super.nt == 6 && tiles->nodes == 6);
  int met = 0;
  for (int j = 0; j < 6; ++j) {
    for (int i = 0; i < 5; ++i) {
      const int owner = (i / 2 + 1) % 2 * 3 + j % 3;
      CHECK((int)tiles->rank_of(tiles, i, j) == owner);
      CHECK((int)tiles->rank_of_key(tiles, tiles->data_key(tiles, i, j)) == owner);
      if (owner != rank) continue;
      const int in_columns = met % tile_rows * 3 + met / tile_rows * 2 * rows;
      CHECK(offset_of(tiles, i, j) == (storage == PARSEC_MATRIX_TILE ? met * 6 : in_columns));
      ++met;
    }
  }
  CHECK(a.super.nb_local_tiles == met);
  parsec_tiled_matrix_destroy(&a.super);
}

static void test_view(void) {
  parsec_matrix_block_cyclic_t a, view;
  parsec_matrix_block_cyclic_init(&a, PARSEC_MATRIX_INTEGER, PARSEC_MATRIX_TILE, 0, 1, 1, 7, 1, 0,
                                  0, 7, 1, 2, 1, 1, 1, 0, 0);
  a.mat = entries;
  parsec_matrix_block_cyclic_kview(&view, &a, 2, 1);
  parsec_data_collection_t* tiles = &view.super.super;
  const int origins[] = {0, 2, 1, 3, 4, 6, 5};
  for (int i = 0; i < 7; ++i) {
    CHECK((int)tiles->rank_of(tiles, i, 0) == origins[i] % 2);
    CHECK(origins[i] % 2 != 0 || offset_of(tiles, i, 0) == origins[i] / 2);
  }
  parsec_tiled_matrix_destroy(&a.super);
}

static int number_tile(parsec_execution_stream_t* es, const parsec_tiled_matrix_t* matrix,
                       void* tile, int uplo, int i, int j, void* met) {
  CHECK(es != NULL && (uplo != PARSEC_MATRIX_FULL) == (i == j));
  CHECK((int*)tile == entries + (*(int*)met)++ * matrix->bsiz);
  return 0;
}

static int count_triangle(parsec_context_t* context, int rank, parsec_matrix_uplo_t uplo) {
  parsec_matrix_sym_block_cyclic_t a;
  parsec_matrix_sym_block_cyclic_init(&a, PARSEC_MATRIX_INTEGER, rank, 2, 2, 13, 13, 0, 0, 13, 13,
                                      2, 3, uplo);
  a.mat = entries;
  int met = 0;
  parsec_apply(context, uplo, &a.super, number_tile, &met);
  CHECK(a.super.nb_local_tiles == met);
  parsec_tiled_matrix_destroy(&a.super);
  return met;
}

static void check_slot(parsec_arena_datatype_t* slot, int entries_sent, size_t entries_held) {
  int size = 0;
  parsec_type_size(slot->opaque_dtt, &size);
  CHECK(size == entries_sent * 4 && slot->arena->elem_size == entries_held * 4);
  parsec_matrix_adt_free(&slot);
}

void test_matrices(parsec_context_t* context) {
  int tiles = 0;
  for (int rank = 0; rank < 6; ++rank) {
    test_rectangle(rank, PARSEC_MATRIX_TILE);
    test_rectangle(rank, PARSEC_MATRIX_LAPACK);
    tiles += count_triangle(context, rank, PARSEC_MATRIX_LOWER);
    tiles += count_triangle(context, rank, PARSEC_MATRIX_UPPER);
  }
  CHECK(tiles == 2 * 28);
  test_view();
  check_slot(parsec_matrix_adt_new_rect(parsec_datatype_int32_t, 2, 3, 5), 6, 12);
  check_slot(parsec_matrix_adt_new_square(parsec_datatype_float_t, 3), 9, 9);
  check_slot(parsec_matrix_adt_new_lower(parsec_datatype_float_t, 0, 4), 6, 16);
  check_slot(parsec_matrix_adt_new_upper(parsec_datatype_float_t, 1, 4), 10, 16);
}
