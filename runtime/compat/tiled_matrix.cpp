#include "compat/tiled_matrix.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

using namespace furl::compat::tiles;

namespace {

int32_t vpid_at(Collection* /*collection*/, Place /*place*/) { return 0; }

int tiles_over(int first, int size, int tile_size) {
  return size > 0 ? (first + size - 1) / tile_size - first / tile_size + 1 : 0;
}

}  // namespace

void furl::compat::tiles::set_tile_type(parsec_tiled_matrix_t& matrix, int ld) {
  parsec_datatype_t entry = PARSEC_DATATYPE_NULL;
  parsec_translate_matrix_type(matrix.mtype, &entry);
  parsec_type_free(&matrix.super.default_dtt);
  parsec_type_create_vector(matrix.nb, matrix.mb, ld, entry, &matrix.super.default_dtt);
}

void parsec_tiled_matrix_init(parsec_tiled_matrix_t* matrix, parsec_matrix_type_t type,
                              parsec_matrix_storage_t storage, int dtype, int nodes, int myrank,
                              int mb, int nb, int lm, int ln, int i, int j, int m, int n) {
  if (mb < 1 || nb < 1) parsec_fatal("a tile cannot have %d x %d entries", mb, nb);
  const int lmt = tiles_over(0, lm, mb);
  const int lnt = tiles_over(0, ln, nb);
  if (storage == PARSEC_MATRIX_TILE) {
    lm = lmt * mb;
    ln = lnt * nb;
  }
  *matrix = {.super = {},
             .data_map = nullptr,
             .mtype = type,
             .storage = storage,
             .dtype = dtype | parsec_matrix_type,
             .tileld = storage == PARSEC_MATRIX_TILE ? mb : lm,
             .mb = mb,
             .nb = nb,
             .bsiz = static_cast<size_t>(mb) * nb,
             .lm = lm,
             .ln = ln,
             .lmt = lmt,
             .lnt = lnt,
             .llm = lm,
             .lln = ln,
             .i = i,
             .j = j,
             .m = m,
             .n = n,
             .mt = tiles_over(i, m, mb),
             .nt = tiles_over(j, n, nb),
             .nb_local_tiles = 0};
  parsec_data_collection_init(&matrix->super, nodes, myrank);
  matrix->super.data_key = by_indices<key_at>;
  matrix->super.vpid_of = by_indices<vpid_at>;
  matrix->super.vpid_of_key = by_key<vpid_at>;
  set_tile_type(*matrix, mb);
}

parsec_data_t* parsec_tiled_matrix_create_data(parsec_tiled_matrix_t* matrix, void* tile,
                                               int position, parsec_data_key_t key) {
  return parsec_data_create(&matrix->data_map[position], &matrix->super, key, tile,
                            matrix->bsiz * parsec_datadist_getsizeoftype(matrix->mtype), 0);
}

void parsec_tiled_matrix_destroy(parsec_tiled_matrix_t* matrix) {
  for (int i = 0; matrix->data_map != nullptr && i < matrix->nb_local_tiles; ++i) {
    parsec_data_destroy(matrix->data_map[i]);
  }
  std::free(std::exchange(matrix->data_map, nullptr));
  parsec_type_free(&matrix->super.default_dtt);
}

int parsec_apply(parsec_context_t* context, parsec_matrix_uplo_t uplo,
                 parsec_tiled_matrix_t* matrix, parsec_tiled_matrix_unary_op_t operation,
                 void* argument) {
  parsec_context_wait(context);  // So that the first worker's `es` is free.
  Collection* const collection = &matrix->super;
  for (int n = 0; n < matrix->nt; ++n) {
    const int end = uplo == PARSEC_MATRIX_UPPER ? std::min(n + 1, matrix->mt) : matrix->mt;
    for (int m = uplo == PARSEC_MATRIX_LOWER ? n : 0; m < end; ++m) {
      if (collection->rank_of(collection, m, n) != collection->myrank) continue;
      operation(context->virtual_processes[0]->execution_streams[0], matrix,
                parsec_data_get_ptr(collection->data_of(collection, m, n), 0),
                m == n ? uplo : PARSEC_MATRIX_FULL, m, n, argument);
    }
  }
  return PARSEC_SUCCESS;
}
