#include "support.h"

int this_rank = 0, all_ranks = 1;

int sum_over_ranks(int value) {
#ifdef PARSEC_HAVE_MPI
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
#endif
  return value;
}

void run(parsec_context_t* context, parsec_taskpool_t* taskpool) {
  PARSEC_CHECK_ERROR(parsec_context_add_taskpool(context, taskpool), "adding");
  PARSEC_CHECK_ERROR(parsec_context_start(context), "starting");
  PARSEC_CHECK_ERROR(parsec_context_wait(context), "waiting");
  parsec_taskpool_free(taskpool);
}

void make_matrix(parsec_matrix_block_cyclic_t* matrix, parsec_matrix_type_t type, int tile_size,
                 int tile_rows, int tile_columns) {
  const int m = tile_rows * tile_size, n = tile_columns * tile_size;
  parsec_matrix_block_cyclic_init(matrix, type, PARSEC_MATRIX_TILE, this_rank, tile_size, tile_size,
                                  m, n, 0, 0, m, n, all_ranks, 1, 1, 1, 0, 0);
  const size_t bytes =
      matrix->super.nb_local_tiles * matrix->super.bsiz * parsec_datadist_getsizeoftype(type);
  matrix->mat = memset(parsec_data_allocate(bytes + 1), 0, bytes);
}

void free_matrix(parsec_matrix_block_cyclic_t* matrix) {
  parsec_data_free(matrix->mat);
  parsec_tiled_matrix_destroy(&matrix->super);
}

static uint32_t rank_of(parsec_data_collection_t* collection, ...) {
  va_list indices;
  va_start(indices, collection);
  const int k = va_arg(indices, int);
  va_end(indices);
  return k % collection->nodes;
}

static parsec_data_t* data_of(parsec_data_collection_t* collection, ...) {
  vector_t* vector = (void*)collection;
  va_list indices;
  va_start(indices, collection);
  const int k = va_arg(indices, int);
  va_end(indices);
  return parsec_data_create(&vector->data[k], collection, k, &vector->values[k], sizeof(int),
                            PARSEC_DATA_FLAG_PARSEC_MANAGED);
}

void make_vector(vector_t* vector) {
  memset(vector, 0, sizeof *vector);
  parsec_data_collection_init(&vector->super, all_ranks, this_rank);
  vector->super.rank_of = rank_of;
  vector->super.data_of = data_of;
}

void free_vector(vector_t* vector) {
  for (int k = 0; k < 8; ++k) parsec_data_destroy(vector->data[k]);
  parsec_data_collection_destroy(&vector->super);
}

int value_at(vector_t* vector, int k) {
  return sum_over_ranks(k % all_ranks == this_rank ? vector->values[k] : 0);
}
