#include "device/cuda/copies.hpp"

#include <cstring>
#include <vector>

namespace furl::device::cuda {
namespace {

using detail::Copy;
using detail::Extent;

std::size_t bytes_of(const Extent& extent, Index entries) {
  return static_cast<std::size_t>(entries * extent.entry_bytes);
}

Copy column_of(const Extent& extent, const Copy& whole, Index column) {
  return {static_cast<std::byte*>(whole.data) + bytes_of(extent, column * whole.ld), whole.ld};
}

void copy_on_host(const Extent& extent, const Copy& from, const Copy& to) {
  for (Index column = 0; column < extent.columns; ++column) {
    std::memcpy(column_of(extent, to, column).data, column_of(extent, from, column).data,
                bytes_of(extent, extent.rows));
  }
}

void copy_through_buffer(const Extent& extent, const Copy& from, const Copy& to,
                         cudaMemcpyKind kind, cudaStream_t stream) {
  std::vector<std::byte> bytes(static_cast<std::size_t>(extent.bytes()));
  const Copy buffer{bytes.data(), extent.rows};
  const bool goes_in = kind == cudaMemcpyHostToDevice;
  if (goes_in) copy_on_host(extent, from, buffer);
  check(cudaMemcpyAsync(goes_in ? to.data : buffer.data, goes_in ? buffer.data : from.data,
                        bytes.size(), kind, stream),
        "cudaMemcpyAsync");
  check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
  if (!goes_in) copy_on_host(extent, buffer, to);
}

}  // namespace

// A pitch is limited to 2 GiB, so one long column must go as one piece.
bool is_one_piece(const Extent& extent, const Copy& from, const Copy& to) {
  return extent.bytes() == 0 || extent.columns == 1 ||
         (from.ld == extent.rows && to.ld == extent.rows);
}

void enqueue_copy(const Extent& extent, const Copy& from, const Copy& to, cudaMemcpyKind kind,
                  cudaStream_t stream) {
  const bool as_one = is_one_piece(extent, from, to);
  const cudaError_t status =
      as_one ? cudaMemcpyAsync(to.data, from.data, static_cast<std::size_t>(extent.bytes()), kind,
                               stream)
             : cudaMemcpy2DAsync(to.data, bytes_of(extent, to.ld), from.data,
                                 bytes_of(extent, from.ld), bytes_of(extent, extent.rows),
                                 static_cast<std::size_t>(extent.columns), kind, stream);
  // CUDA refuses a tile that is only partly pinned, as when two matrices overlap in the program's
  // memory, and one whose columns lie too far apart.
  const bool is_refused = status == cudaErrorInvalidValue || status == cudaErrorInvalidPitchValue;
  if (!is_refused || (as_one && kind == cudaMemcpyDeviceToDevice)) {
    return check(status, as_one ? "cudaMemcpyAsync" : "cudaMemcpy2DAsync");
  }
  cudaGetLastError();
  const Copy& on_device = kind == cudaMemcpyHostToDevice ? to : from;
  if (kind != cudaMemcpyDeviceToDevice && is_one_piece(extent, on_device, on_device)) {
    return copy_through_buffer(extent, from, to, kind, stream);
  }
  for (Index column = 0; column < extent.columns; ++column) {
    enqueue_copy({extent.rows, 1, extent.entry_bytes}, column_of(extent, from, column),
                 column_of(extent, to, column), kind, stream);
  }
}

}  // namespace furl::device::cuda
