/* What the test program's parts share. */
#pragma once

#include "parsec/data_dist/matrix/two_dim_rectangle_cyclic.h"

#define CHECK(condition) \
  ((condition) ? (void)0 : parsec_fatal("%s:%d: FAILED: %s", __FILE__, __LINE__, #condition))

extern int this_rank, all_ranks;

int sum_over_ranks(int value);
/* Runs the taskpool and frees it. */
void run(parsec_context_t* context, parsec_taskpool_t* taskpool);

/* Zeroed, with square tiles whose rows go to the ranks in turn. */
void make_matrix(parsec_matrix_block_cyclic_t* matrix, parsec_matrix_type_t type, int tile_size,
                 int tile_rows, int tile_columns);
void free_matrix(parsec_matrix_block_cyclic_t* matrix);

/* Eight integers, which go to the ranks in turn. */
typedef struct {
  parsec_data_collection_t super;
  parsec_data_t* data[8];
  int values[8];
} vector_t;

void make_vector(vector_t* vector);
void free_vector(vector_t* vector);
/* Collective. */
int value_at(vector_t* vector, int k);

void test_idioms(parsec_context_t* context);
void test_matrices(parsec_context_t* context);
