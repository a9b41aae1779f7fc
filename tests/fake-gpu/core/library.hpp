// What the routines of cuBLAS and cuSOLVER share: handles, and operands checked and race-tracked.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "core/operation.hpp"
#include "core/stream.hpp"

namespace fake_gpu {

struct LibraryHandle {
  static constexpr const char* description = "a handle";
  int device;
  cudaStream_t stream = nullptr;
  Region workspace = {};

  /// A handle of the current device, counted as live until count_destroyed().
  static LibraryHandle create();
  void count_destroyed() const;
  void set_stream(cudaStream_t new_stream);
};

/// Column-major, in device memory.
template <typename T>
struct Matrix {
  const char* name;
  T* data;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t ld;
  Shape shape = Shape::full;
};

/// One call of a routine: declare the operands, then enqueue the work. Callers hold the lock.
class Routine {
 public:
  explicit Routine(const LibraryHandle& handle);

  /// These check the operand, and return the pointer through which the work reaches it.
  template <typename T>
  const T* reads(const Matrix<const T>& matrix) {
    return reinterpret_cast<const T*>(declare({matrix.name, region_of(matrix), false}, alignof(T)));
  }
  template <typename T>
  T* writes(const Matrix<T>& matrix) {
    return reinterpret_cast<T*>(declare({matrix.name, region_of(matrix), true}, alignof(T)));
  }

  /// The routine overwrites this device memory with rubbish.
  void scribbles_on(const Region& workspace, std::size_t alignment);

  /// Reads alpha or beta now, as host pointer mode does.
  template <typename T>
  T scalar(const char* name, const T* pointer) const {
    require_on_host(name, pointer);
    return *pointer;
  }
  static void require_on_host(const char* name, const void* pointer);

  void enqueue(std::function<void()> work);

 private:
  template <typename T>
  static Region region_of(const Matrix<T>& matrix) {
    return region_of(
        {matrix.name, matrix.data, matrix.rows, matrix.columns, matrix.ld, matrix.shape},
        sizeof(T));
  }
  static Region region_of(const Matrix<const void>& matrix, std::size_t element_bytes);
  std::shared_ptr<Allocation> allocation_of(const Access& access, std::size_t alignment) const;
  std::byte* declare(const Access& access, std::size_t alignment);

  std::shared_ptr<Stream> stream_;
  Operation operation_;
  std::byte* scribbled_ = nullptr;
  std::size_t scribbled_bytes_ = 0;
};

}  // namespace fake_gpu
