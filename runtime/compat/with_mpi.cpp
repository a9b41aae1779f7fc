// Datatypes are MPI's, since programs make their own with MPI and hand ours to it.
#include <climits>
#include <vector>

#include <furl/error.hpp>
#include <furl/mpi.hpp>

#include "comm/mpi_library.hpp"
#include "compat/fatal.hpp"
#include "compat/platform.hpp"

namespace furl::compat {
namespace {

using comm::check;

// A program written for a PaRSEC without MPI has not initialised it.
template <typename F>
int calling_mpi(const char* name, const F& call) {
  return or_exit([&] {
    if (!comm::mpi_is_initialised()) const comm::MpiUse starts_it;
    const std::lock_guard lock(comm::mpi_lock());
    check(call(), name);
  });
}

int committed(int status, MPI_Datatype* type) {
  return status == MPI_SUCCESS ? MPI_Type_commit(type) : status;
}

int combiner_of(MPI_Datatype type) {
  std::array<int, 3> counts{};
  int combiner = 0;
  check(MPI_Type_get_envelope(type, counts.data(), &counts[1], &counts[2], &combiner),
        "MPI_Type_get_envelope");
  return combiner;
}

// Whether a type without gaps also has its bytes in order, as far as is quickly seen.
bool is_in_order(MPI_Datatype type) {
  const int combiner = combiner_of(type);
  if (combiner != MPI_COMBINER_CONTIGUOUS) return combiner == MPI_COMBINER_NAMED;
  int count = 0;
  MPI_Aint unused = 0;
  MPI_Datatype item = MPI_DATATYPE_NULL;
  check(MPI_Type_get_contents(type, 1, 0, 1, &count, &unused, &item), "MPI_Type_get_contents");
  const bool result = is_in_order(item);
  if (combiner_of(item) != MPI_COMBINER_NAMED) MPI_Type_free(&item);
  return result;
}

// Where each packed byte comes from. This suits any type: MPI packs a buffer whose bytes hold
// their own places, one base-256 digit at a time.
std::vector<std::uint32_t> places_of(MPI_Datatype type, int size, MPI_Aint first, MPI_Aint span) {
  std::vector<std::uint32_t> places(size);
  std::vector<std::uint8_t> digits(span);
  std::vector<std::uint8_t> packed(size);
  for (int shift = 0; (span - 1) >> shift > 0; shift += CHAR_BIT) {
    for (MPI_Aint i = 0; i < span; ++i) digits[i] = static_cast<std::uint8_t>(i >> shift);
    int position = 0;
    check(MPI_Pack(digits.data() - first, 1, type, packed.data(), size, &position, MPI_COMM_SELF),
          "MPI_Pack");
    for (int i = 0; i < size; ++i) places[i] |= std::uint32_t{packed[i]} << shift;
  }
  return places;
}

}  // namespace

Layout layout_of(parsec_datatype_t type) {
  const std::lock_guard lock(comm::mpi_lock());
  MPI_Count size = 0;
  MPI_Aint first = 0;
  MPI_Aint span = 0;
  Layout layout;
  check(MPI_Type_size_x(type, &size), "MPI_Type_size_x");
  check(MPI_Type_get_true_extent(type, &first, &span), "MPI_Type_get_true_extent");
  check(MPI_Type_get_extent(type, &layout.lower_bound, &layout.extent), "MPI_Type_get_extent");
  if (size == 0 || (size == span && is_in_order(type))) {
    layout.add(first, size);
    return layout;
  }
  if (span > INT_MAX || size > INT_MAX) throw Error("a datatype with gaps cannot span over 2 GiB");
  for (const std::uint32_t place : places_of(type, static_cast<int>(size), first, span)) {
    layout.add(first + place, 1);
  }
  return layout;
}

Communicator communicator_of(intptr_t handle) {
  return communicator((MPI_Comm)handle);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace furl::compat

using furl::compat::calling_mpi;
using furl::compat::committed;

int parsec_type_size(parsec_datatype_t type, int* size) {
  return calling_mpi("MPI_Type_size", [&] { return MPI_Type_size(type, size); });
}

int parsec_type_extent(parsec_datatype_t type, ptrdiff_t* lb, ptrdiff_t* extent) {
  return calling_mpi("MPI_Type_get_extent", [&] { return MPI_Type_get_extent(type, lb, extent); });
}

int parsec_type_free(parsec_datatype_t* type) {
  int is_too_late = 0;
  MPI_Finalized(&is_too_late);
  if (is_too_late != 0 || furl::compat::is_null(*type)) return PARSEC_SUCCESS;
  return calling_mpi("MPI_Type_free", [&] {
    const bool is_basic = furl::compat::combiner_of(*type) == MPI_COMBINER_NAMED;
    return is_basic ? MPI_SUCCESS : MPI_Type_free(type);
  });
}

int parsec_type_create_contiguous(int count, parsec_datatype_t old, parsec_datatype_t* made) {
  return calling_mpi("MPI_Type_contiguous",
                     [&] { return committed(MPI_Type_contiguous(count, old, made), made); });
}

int parsec_type_create_struct(int count, const int lengths[], const ptrdiff_t starts_bytes[],
                              const parsec_datatype_t types[], parsec_datatype_t* made) {
  return calling_mpi("MPI_Type_create_struct", [&] {
    return committed(MPI_Type_create_struct(count, lengths, starts_bytes, types, made), made);
  });
}

int parsec_type_create_resized(parsec_datatype_t old, ptrdiff_t lb, ptrdiff_t extent,
                               parsec_datatype_t* made) {
  return calling_mpi("MPI_Type_create_resized", [&] {
    return committed(MPI_Type_create_resized(old, lb, extent, made), made);
  });
}
