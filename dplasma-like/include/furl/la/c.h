/* The library's solvers for C, and through ISO_C_BINDING for Fortran. See docs/drop-in.md.
 * Calls that take a context are collective, and fail on all ranks alike. */
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers)

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming,modernize-use-using,modernize-redundant-void-arg)

typedef struct furl_context furl_context;

/* A matrix in the caller's memory. Its square tiles are dealt out to the ranks as ScaLAPACK's
 * blocks are, from the first rank on, and a rank's tiles form one column-major array. */
typedef struct {
  void* entries;
  int64_t rows; /* Of the whole matrix, as are the columns. */
  int64_t columns;
  int64_t ld; /* Of this rank's array. */
  int64_t tile;
  int32_t grid_rows; /* Rank r is in row r / grid_columns. */
  int32_t grid_columns;
  char precision; /* 's', 'd', 'c' or 'z' */
} furl_matrix;

/* On MPI_COMM_WORLD, or on this process alone if it does not use MPI. NULL after an error. */
furl_context* furl_create(void);
/* On a communicator, as Fortran or MPI_Comm_c2f has it. */
furl_context* furl_create_on(int communicator);
void furl_destroy(furl_context* context);

/* Not collective. */
int furl_rank(const furl_context* context);
int furl_ranks(const furl_context* context);

/* What went wrong in this thread's last call that failed. */
const char* furl_error(void);

/* Each returns LAPACK's info, or -1 after an error. Letters are LAPACK's, in either case. `pivots`
 * is LAPACK's ipiv, whole on every rank. */
int64_t furl_potrf(furl_context* context, char uplo, const furl_matrix* a);
int64_t furl_potrs(furl_context* context, char uplo, const furl_matrix* a, const furl_matrix* b);
int64_t furl_posv(furl_context* context, char uplo, const furl_matrix* a, const furl_matrix* b);
int64_t furl_getrf(furl_context* context, const furl_matrix* a, int64_t* pivots);
int64_t furl_getrs(furl_context* context, char trans, const furl_matrix* a, const int64_t* pivots,
                   const furl_matrix* b);
int64_t furl_gesv(furl_context* context, const furl_matrix* a, int64_t* pivots,
                  const furl_matrix* b);
int64_t furl_gels(furl_context* context, char trans, const furl_matrix* a, const furl_matrix* b);

// NOLINTEND(readability-identifier-naming,modernize-use-using,modernize-redundant-void-arg)

#ifdef __cplusplus
}
#endif
