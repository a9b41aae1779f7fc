/* Tiled matrices, their block-cyclic distributions, and the datatypes of their tiles. */
#pragma once

#include <furl_parsec/runtime.h>

BEGIN_C_DECLS

typedef enum parsec_matrix_type_e {
  PARSEC_MATRIX_BYTE,
  PARSEC_MATRIX_INTEGER,
  PARSEC_MATRIX_FLOAT,
  PARSEC_MATRIX_DOUBLE,
  PARSEC_MATRIX_COMPLEX_FLOAT,
  PARSEC_MATRIX_COMPLEX_DOUBLE
} parsec_matrix_type_t;

typedef enum parsec_matrix_storage_e {
  PARSEC_MATRIX_LAPACK,
  PARSEC_MATRIX_TILE
} parsec_matrix_storage_t;

typedef enum parsec_matrix_uplo_e {
  PARSEC_MATRIX_UPPER = 121,
  PARSEC_MATRIX_LOWER,
  PARSEC_MATRIX_FULL
} parsec_matrix_uplo_t;

/* The bits of `dtype`. */
enum {
  parsec_matrix_type = 1,
  parsec_matrix_block_cyclic_type = 2,
  parsec_matrix_sym_block_cyclic_type = 4,
  parsec_matrix_tabular_type = 8
};

int parsec_datadist_getsizeoftype(parsec_matrix_type_t type);
int parsec_translate_matrix_type(parsec_matrix_type_t type, parsec_datatype_t* datatype);

/* The m x n part at (i, j) of an lm x ln matrix. */
typedef struct parsec_tiled_matrix_s {
  parsec_data_collection_t super;
  parsec_data_t** data_map; /* One for each local tile. */
  parsec_matrix_type_t mtype;
  parsec_matrix_storage_t storage;
  int dtype;
  int tileld;
  int mb, nb;
  size_t bsiz; /* Entries in a tile. */
  int lm, ln;
  int lmt, lnt; /* In tiles. */
  int llm, lln; /* The local array. */
  int i, j, m, n;
  int mt, nt;
  int nb_local_tiles;
} parsec_tiled_matrix_t;

/* For a distribution of the program's own, which then sets the callbacks, nb_local_tiles, and a
 * data_map from calloc(). */
void parsec_tiled_matrix_init(parsec_tiled_matrix_t* matrix, parsec_matrix_type_t type,
                              parsec_matrix_storage_t storage, int dtype, int nodes, int myrank,
                              int mb, int nb, int lm, int ln, int i, int j, int m, int n);
parsec_data_t* parsec_tiled_matrix_create_data(parsec_tiled_matrix_t* matrix, void* tile,
                                               int position, parsec_data_key_t key);
/* The entries stay the caller's. */
void parsec_tiled_matrix_destroy(parsec_tiled_matrix_t* matrix);

#define BLKLDD(matrix, row) ((matrix)->storage == PARSEC_MATRIX_TILE ? (matrix)->mb : (matrix)->llm)

/* Runs of krows x kcols tiles go to the ranks, numbered along the rows, starting at (ip, jq). */
typedef struct parsec_grid_2Dcyclic {
  int rank;
  int rows, cols;
  int ip, jq;
  int krows, kcols;
  int rrank, crank; /* This rank's place, counted from (ip, jq). */
} parsec_grid_2Dcyclic_t;

void parsec_grid_2Dcyclic_init(parsec_grid_2Dcyclic_t* grid, int rank, int p, int q, int kp, int kq,
                               int ip, int jq);

/* The caller points `mat` at the local tiles, which lie column by column. */
typedef struct parsec_matrix_block_cyclic {
  parsec_tiled_matrix_t super;
  parsec_grid_2Dcyclic_t grid;
  void* mat;
  int nb_elem_r, nb_elem_c; /* The local rows and columns of tiles. */
  struct parsec_matrix_block_cyclic* viewed;
} parsec_matrix_block_cyclic_t;

void parsec_matrix_block_cyclic_init(parsec_matrix_block_cyclic_t* matrix,
                                     parsec_matrix_type_t type, parsec_matrix_storage_t storage,
                                     int myrank, int mb, int nb, int lm, int ln, int i, int j,
                                     int m, int n, int p, int q, int kp, int kq, int ip, int jq);

/* With PARSEC_MATRIX_LAPACK, the local array has that many rows, instead of lm. */
void parsec_matrix_block_cyclic_lapack_init(parsec_matrix_block_cyclic_t* matrix,
                                            parsec_matrix_type_t type,
                                            parsec_matrix_storage_t storage, int myrank, int mb,
                                            int nb, int lm, int ln, int i, int j, int m, int n,
                                            int p, int q, int kp, int kq, int ip, int jq,
                                            int local_rows, int local_columns);

/* The tiles of `origin`, which must outlive it, renumbered so that they come in runs. Only the
 * origin is destroyed. */
void parsec_matrix_block_cyclic_kview(parsec_matrix_block_cyclic_t* view,
                                      parsec_matrix_block_cyclic_t* origin, int kp, int kq);

/* The same with only the tiles of one triangle. */
typedef struct parsec_matrix_sym_block_cyclic {
  parsec_tiled_matrix_t super;
  parsec_grid_2Dcyclic_t grid;
  void* mat;
  parsec_matrix_uplo_t uplo;
} parsec_matrix_sym_block_cyclic_t;

void parsec_matrix_sym_block_cyclic_init(parsec_matrix_sym_block_cyclic_t* matrix,
                                         parsec_matrix_type_t type, int myrank, int mb, int nb,
                                         int lm, int ln, int i, int j, int m, int n, int p, int q,
                                         parsec_matrix_uplo_t uplo);

typedef int (*parsec_tiled_matrix_unary_op_t)(parsec_execution_stream_t* es,
                                              const parsec_tiled_matrix_t* matrix, void* tile,
                                              int uplo, int m, int n, void* argument);

/* Calls `operation` for this rank's tiles in that part, one after the other. */
int parsec_apply(parsec_context_t* context, parsec_matrix_uplo_t uplo,
                 parsec_tiled_matrix_t* matrix, parsec_tiled_matrix_unary_op_t operation,
                 void* argument);

/* A part of an m x n array, with its diagonal if `diag`. A triangle spans the array. So does a
 * rectangle, unless `resized` gives its extent in entries. */
int parsec_matrix_define_datatype(parsec_datatype_t* made, parsec_datatype_t entry,
                                  parsec_matrix_uplo_t uplo, int diag, unsigned m, unsigned n,
                                  unsigned ld, int resized, ptrdiff_t* extent);
/* The same for a slot, and its undoing. */
int parsec_matrix_arena_datatype_define_type(parsec_arena_datatype_t* slot, parsec_datatype_t entry,
                                             parsec_matrix_uplo_t uplo, int diag, unsigned m,
                                             unsigned n, unsigned ld, size_t alignment,
                                             int resized);
int parsec_matrix_arena_datatype_destruct_free_type(parsec_arena_datatype_t* slot);

int parsec_matrix_adt_define_rect(parsec_arena_datatype_t* slot, parsec_datatype_t entry,
                                  unsigned m, unsigned n, unsigned ld);
int parsec_matrix_adt_define_square(parsec_arena_datatype_t* slot, parsec_datatype_t entry,
                                    unsigned m);
int parsec_matrix_adt_define_upper(parsec_arena_datatype_t* slot, parsec_datatype_t entry, int diag,
                                   unsigned m);
int parsec_matrix_adt_define_lower(parsec_arena_datatype_t* slot, parsec_datatype_t entry, int diag,
                                   unsigned m);
#define parsec_matrix_adt_define_type parsec_matrix_arena_datatype_define_type
#define parsec_matrix_adt_destruct_free_type parsec_matrix_arena_datatype_destruct_free_type

parsec_arena_datatype_t* parsec_matrix_adt_new_rect(parsec_datatype_t entry, unsigned m, unsigned n,
                                                    unsigned ld);
parsec_arena_datatype_t* parsec_matrix_adt_new_square(parsec_datatype_t entry, unsigned m);
parsec_arena_datatype_t* parsec_matrix_adt_new_upper(parsec_datatype_t entry, int diag, unsigned m);
parsec_arena_datatype_t* parsec_matrix_adt_new_lower(parsec_datatype_t entry, int diag, unsigned m);
int parsec_matrix_adt_free(parsec_arena_datatype_t** slot);

/* Release 4.0's names. */
#define parsec_add2arena parsec_matrix_arena_datatype_define_type
#define parsec_add2arena_rect parsec_matrix_adt_define_rect
#define parsec_add2arena_tile parsec_matrix_adt_define_square
#define parsec_add2arena_upper parsec_matrix_adt_define_upper
#define parsec_add2arena_lower parsec_matrix_adt_define_lower
#define parsec_del2arena parsec_matrix_arena_datatype_destruct_free_type

/* Older names, which release 4.0 still has. */
typedef parsec_tiled_matrix_t parsec_tiled_matrix_dc_t;
typedef parsec_matrix_block_cyclic_t two_dim_block_cyclic_t;
typedef parsec_matrix_sym_block_cyclic_t sym_two_dim_block_cyclic_t;
#define two_dim_block_cyclic_init parsec_matrix_block_cyclic_init
#define parsec_tiled_matrix_dc_destroy parsec_tiled_matrix_destroy
#define parsec_matrix_add2arena parsec_add2arena
#define parsec_matrix_add2arena_rect parsec_add2arena_rect
#define parsec_matrix_add2arena_tile parsec_add2arena_tile
#define parsec_matrix_del2arena parsec_del2arena
#define matrix_Byte PARSEC_MATRIX_BYTE
#define matrix_Integer PARSEC_MATRIX_INTEGER
#define matrix_RealFloat PARSEC_MATRIX_FLOAT
#define matrix_RealDouble PARSEC_MATRIX_DOUBLE
#define matrix_ComplexFloat PARSEC_MATRIX_COMPLEX_FLOAT
#define matrix_ComplexDouble PARSEC_MATRIX_COMPLEX_DOUBLE
#define matrix_Lapack PARSEC_MATRIX_LAPACK
#define matrix_Tile PARSEC_MATRIX_TILE
#define matrix_Upper PARSEC_MATRIX_UPPER
#define matrix_Lower PARSEC_MATRIX_LOWER
#define matrix_UpperLower PARSEC_MATRIX_FULL

END_C_DECLS
