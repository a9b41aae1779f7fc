/* Datatypes, which are MPI's where there is MPI, and the slots that pair one with a size. */
#pragma once

#include <furl_parsec/object.h>

BEGIN_C_DECLS

#ifdef PARSEC_HAVE_MPI
typedef MPI_Datatype parsec_datatype_t;
#define PARSEC_DATATYPE_NULL MPI_DATATYPE_NULL
#define FURL_PARSEC_BASIC(mpi_type, c_type) mpi_type
#else
/* A basic type is its size in bytes, and any other is an address. */
typedef intptr_t parsec_datatype_t;
#define PARSEC_DATATYPE_NULL ((parsec_datatype_t)0)
#define FURL_PARSEC_BASIC(mpi_type, c_type) ((parsec_datatype_t)sizeof(c_type))
#endif

#define parsec_datatype_int_t FURL_PARSEC_BASIC(MPI_INT, int)
#define parsec_datatype_int8_t FURL_PARSEC_BASIC(MPI_INT8_T, int8_t)
#define parsec_datatype_int16_t FURL_PARSEC_BASIC(MPI_INT16_T, int16_t)
#define parsec_datatype_int32_t FURL_PARSEC_BASIC(MPI_INT32_T, int32_t)
#define parsec_datatype_int64_t FURL_PARSEC_BASIC(MPI_INT64_T, int64_t)
#define parsec_datatype_uint8_t FURL_PARSEC_BASIC(MPI_UINT8_T, uint8_t)
#define parsec_datatype_uint16_t FURL_PARSEC_BASIC(MPI_UINT16_T, uint16_t)
#define parsec_datatype_uint32_t FURL_PARSEC_BASIC(MPI_UINT32_T, uint32_t)
#define parsec_datatype_uint64_t FURL_PARSEC_BASIC(MPI_UINT64_T, uint64_t)
#define parsec_datatype_float_t FURL_PARSEC_BASIC(MPI_FLOAT, float)
#define parsec_datatype_double_t FURL_PARSEC_BASIC(MPI_DOUBLE, double)
#define parsec_datatype_long_double_t FURL_PARSEC_BASIC(MPI_LONG_DOUBLE, long double)
#define parsec_datatype_complex_t FURL_PARSEC_BASIC(MPI_C_COMPLEX, float[2])
#define parsec_datatype_double_complex_t FURL_PARSEC_BASIC(MPI_C_DOUBLE_COMPLEX, double[2])

/* As MPI's functions of these names. The new types are committed. */
int parsec_type_size(parsec_datatype_t type, int* size);
int parsec_type_extent(parsec_datatype_t type, ptrdiff_t* lb, ptrdiff_t* extent);
int parsec_type_free(parsec_datatype_t* type);
int parsec_type_create_contiguous(int count, parsec_datatype_t old, parsec_datatype_t* made);
int parsec_type_create_vector(int count, int length, int stride, parsec_datatype_t old,
                              parsec_datatype_t* made);
int parsec_type_create_hvector(int count, int length, ptrdiff_t stride_bytes, parsec_datatype_t old,
                               parsec_datatype_t* made);
int parsec_type_create_indexed(int count, const int lengths[], const int starts[],
                               parsec_datatype_t old, parsec_datatype_t* made);
int parsec_type_create_indexed_block(int count, int length, const int starts[],
                                     parsec_datatype_t old, parsec_datatype_t* made);
int parsec_type_create_struct(int count, const int lengths[], const ptrdiff_t starts_bytes[],
                              const parsec_datatype_t types[], parsec_datatype_t* made);
int parsec_type_create_resized(parsec_datatype_t old, ptrdiff_t lb, ptrdiff_t extent,
                               parsec_datatype_t* made);

#define PARSEC_ARENA_ALIGNMENT_64b 8
#define PARSEC_ARENA_ALIGNMENT_INT sizeof(int)
#define PARSEC_ARENA_ALIGNMENT_PTR sizeof(void*)
#define PARSEC_ARENA_ALIGNMENT_SSE 16
#define PARSEC_ARENA_ALIGNMENT_CL1 64

/* Only a size and an alignment: the memory is Furl's. */
typedef struct parsec_arena_s {
  parsec_object_t super;
  size_t alignment;
  size_t elem_size;
} parsec_arena_t;

typedef struct parsec_arena_datatype_s {
  parsec_object_t super;
  parsec_arena_t* arena;
  parsec_datatype_t opaque_dtt;
} parsec_arena_datatype_t;

PARSEC_OBJ_CLASS_DECLARATION(parsec_arena_datatype_t);

/* The datatype stays the caller's. It may be PARSEC_DATATYPE_NULL, for plain bytes. */
int parsec_arena_datatype_set_type(parsec_arena_datatype_t* slot, size_t size_bytes,
                                   size_t alignment, parsec_datatype_t type);
#define parsec_arena_datatype_construct parsec_arena_datatype_set_type
#define parsec_arena_datatype_new() PARSEC_OBJ_NEW(parsec_arena_datatype_t)
#define parsec_arena_datatype_release(slot) PARSEC_OBJ_RELEASE(*(slot))

END_C_DECLS
