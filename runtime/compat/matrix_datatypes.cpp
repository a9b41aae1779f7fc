// The datatypes of a matrix's entries and of the parts of its tiles.
#include <parsec.h>

#include <algorithm>
#include <array>
#include <complex>
#include <vector>

namespace {

void check_type(parsec_matrix_type_t type) {
  if (static_cast<unsigned>(type) > PARSEC_MATRIX_COMPLEX_DOUBLE) {
    parsec_fatal("%d is no parsec_matrix_type_t", type);
  }
}

void create_triangle(parsec_datatype_t entry, bool is_upper, bool has_diagonal, int m, int n,
                     int ld, parsec_datatype_t* made) {
  std::vector<int> lengths;
  std::vector<int> starts;
  for (int column = 0; column < n; ++column) {
    const int border = std::min(column + (is_upper == has_diagonal ? 1 : 0), m);
    lengths.push_back(is_upper ? border : m - border);
    starts.push_back(column * ld + (is_upper ? 0 : border));
  }
  parsec_type_create_indexed(n, lengths.data(), starts.data(), entry, made);
}

template <typename Define, typename... Arguments>
parsec_arena_datatype_t* new_slot(Define define, Arguments... arguments) {
  auto* const slot = parsec_arena_datatype_new();
  define(slot, arguments...);
  return slot;
}

}  // namespace

int parsec_datadist_getsizeoftype(parsec_matrix_type_t type) {
  check_type(type);
  constexpr std::array sizes{sizeof(int8_t),
                             sizeof(int32_t),
                             sizeof(float),
                             sizeof(double),
                             sizeof(std::complex<float>),
                             sizeof(std::complex<double>)};
  return static_cast<int>(sizes.at(type));
}

int parsec_translate_matrix_type(parsec_matrix_type_t type, parsec_datatype_t* datatype) {
  check_type(type);
  const std::array datatypes{parsec_datatype_int8_t,    parsec_datatype_int32_t,
                             parsec_datatype_float_t,   parsec_datatype_double_t,
                             parsec_datatype_complex_t, parsec_datatype_double_complex_t};
  *datatype = datatypes.at(type);
  return PARSEC_SUCCESS;
}

int parsec_matrix_define_datatype(parsec_datatype_t* made, parsec_datatype_t entry,
                                  parsec_matrix_uplo_t uplo, int diag, unsigned m, unsigned n,
                                  unsigned ld, int resized, ptrdiff_t* extent) {
  const auto [rows, columns, stride] = std::array{int(m), int(n), int(ld)};
  ptrdiff_t lower_bound = 0;
  ptrdiff_t entries = resized;
  if (uplo == PARSEC_MATRIX_UPPER || uplo == PARSEC_MATRIX_LOWER) {
    create_triangle(entry, uplo == PARSEC_MATRIX_UPPER, diag != 0, rows, columns, stride, made);
    entries = ptrdiff_t{stride} * columns;  // A body sees a whole tile.
  } else {
    parsec_type_create_vector(columns, rows, stride, entry, made);
  }
  if (entries >= 0) {
    parsec_type_extent(entry, &lower_bound, extent);
    parsec_datatype_t natural = *made;
    parsec_type_create_resized(natural, 0, entries * *extent, made);
    parsec_type_free(&natural);
  }
  return parsec_type_extent(*made, &lower_bound, extent);
}

int parsec_matrix_arena_datatype_define_type(parsec_arena_datatype_t* slot, parsec_datatype_t entry,
                                             parsec_matrix_uplo_t uplo, int diag, unsigned m,
                                             unsigned n, unsigned ld, size_t alignment,
                                             int resized) {
  parsec_datatype_t type = PARSEC_DATATYPE_NULL;
  ptrdiff_t extent = 0;
  parsec_matrix_define_datatype(&type, entry, uplo, diag, m, n, ld, resized, &extent);
  return parsec_arena_datatype_set_type(slot, extent, alignment, type);
}

int parsec_matrix_arena_datatype_destruct_free_type(parsec_arena_datatype_t* slot) {
  return parsec_type_free(&slot->opaque_dtt);
}

int parsec_matrix_adt_define_rect(parsec_arena_datatype_t* slot, parsec_datatype_t entry,
                                  unsigned m, unsigned n, unsigned ld) {
  return parsec_matrix_adt_define_type(slot, entry, PARSEC_MATRIX_FULL, 0, m, n, ld,
                                       PARSEC_ARENA_ALIGNMENT_SSE, -1);
}

int parsec_matrix_adt_define_square(parsec_arena_datatype_t* slot, parsec_datatype_t entry,
                                    unsigned m) {
  return parsec_matrix_adt_define_rect(slot, entry, m, m, m);
}

int parsec_matrix_adt_define_upper(parsec_arena_datatype_t* slot, parsec_datatype_t entry, int diag,
                                   unsigned m) {
  return parsec_matrix_adt_define_type(slot, entry, PARSEC_MATRIX_UPPER, diag, m, m, m,
                                       PARSEC_ARENA_ALIGNMENT_SSE, -1);
}

int parsec_matrix_adt_define_lower(parsec_arena_datatype_t* slot, parsec_datatype_t entry, int diag,
                                   unsigned m) {
  return parsec_matrix_adt_define_type(slot, entry, PARSEC_MATRIX_LOWER, diag, m, m, m,
                                       PARSEC_ARENA_ALIGNMENT_SSE, -1);
}

parsec_arena_datatype_t* parsec_matrix_adt_new_rect(parsec_datatype_t entry, unsigned m, unsigned n,
                                                    unsigned ld) {
  return new_slot(parsec_matrix_adt_define_rect, entry, m, n, ld);
}

parsec_arena_datatype_t* parsec_matrix_adt_new_square(parsec_datatype_t entry, unsigned m) {
  return new_slot(parsec_matrix_adt_define_square, entry, m);
}

parsec_arena_datatype_t* parsec_matrix_adt_new_upper(parsec_datatype_t entry, int diag,
                                                     unsigned m) {
  return new_slot(parsec_matrix_adt_define_upper, entry, diag, m);
}

parsec_arena_datatype_t* parsec_matrix_adt_new_lower(parsec_datatype_t entry, int diag,
                                                     unsigned m) {
  return new_slot(parsec_matrix_adt_define_lower, entry, diag, m);
}

int parsec_matrix_adt_free(parsec_arena_datatype_t** slot) {
  if (*slot == nullptr) return PARSEC_SUCCESS;
  parsec_type_free(&(*slot)->opaque_dtt);
  parsec_arena_datatype_release(slot);
  return PARSEC_SUCCESS;
}
