// The datatypes that are special cases of a struct, and the slots.
#include <parsec.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <mutex>
#include <vector>

namespace {

ptrdiff_t extent_of(parsec_datatype_t type) {
  ptrdiff_t lower_bound = 0;
  ptrdiff_t extent = 0;
  parsec_type_extent(type, &lower_bound, &extent);
  return extent;
}

template <typename Length, typename Start>
int create_blocks(int count, Length length, Start start_bytes, parsec_datatype_t old,
                  parsec_datatype_t* made) {
  std::vector<int> lengths;
  std::vector<ptrdiff_t> starts;
  for (int i = 0; i < count; ++i) {
    lengths.push_back(length(i));
    starts.push_back(start_bytes(i));
  }
  const std::vector<parsec_datatype_t> types(lengths.size(), old);
  return parsec_type_create_struct(count, lengths.data(), starts.data(), types.data(), made);
}

// Programs copy slots by value, and PaRSEC's releases differ on who then frees the arena. So there
// is one for each size, and no count of references can reach zero.
parsec_arena_t* arena_for(size_t size_bytes, size_t alignment) {
  static std::mutex lock;
  static auto& arenas = *new std::map<std::pair<size_t, size_t>, parsec_arena_t>;
  const std::lock_guard guard(lock);
  const parsec_object_t lasting{&parsec_object_t_class, std::numeric_limits<int32_t>::max() / 2};
  const parsec_arena_t arena{lasting, alignment, size_bytes};
  return &arenas.try_emplace({size_bytes, alignment}, arena).first->second;
}

void clear_slot(parsec_arena_datatype_t* slot) {
  slot->arena = nullptr;
  slot->opaque_dtt = PARSEC_DATATYPE_NULL;
}

}  // namespace

PARSEC_OBJ_CLASS_INSTANCE(parsec_arena_datatype_t, parsec_object_t, clear_slot, nullptr);

int parsec_arena_datatype_set_type(parsec_arena_datatype_t* slot, size_t size_bytes,
                                   size_t alignment, parsec_datatype_t type) {
  if (!std::has_single_bit(alignment)) {
    parsec_fatal("an arena's alignment must be a power of two, not %zu", alignment);
  }
  // Release 4.0's programs give a slot that nothing has constructed.
  slot->super = {&parsec_arena_datatype_t_class, 1};
  slot->arena = arena_for(size_bytes, alignment);
  slot->opaque_dtt = type;
  return PARSEC_SUCCESS;
}

int parsec_type_create_vector(int count, int length, int stride, parsec_datatype_t old,
                              parsec_datatype_t* made) {
  if (stride == length) return parsec_type_create_contiguous(count * length, old, made);
  return parsec_type_create_hvector(count, length, stride * extent_of(old), old, made);
}

int parsec_type_create_hvector(int count, int length, ptrdiff_t stride_bytes, parsec_datatype_t old,
                               parsec_datatype_t* made) {
  return create_blocks(
      count, [&](int) { return length; }, [&](int i) { return i * stride_bytes; }, old, made);
}

int parsec_type_create_indexed(int count, const int lengths[], const int starts[],
                               parsec_datatype_t old, parsec_datatype_t* made) {
  const ptrdiff_t extent = extent_of(old);
  return create_blocks(
      count, [&](int i) { return lengths[i]; }, [&](int i) { return starts[i] * extent; }, old,
      made);
}

int parsec_type_create_indexed_block(int count, int length, const int starts[],
                                     parsec_datatype_t old, parsec_datatype_t* made) {
  const std::vector<int> lengths(std::max(count, 0), length);
  return parsec_type_create_indexed(count, lengths.data(), starts, old, made);
}
