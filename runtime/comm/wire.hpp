// The messages that ranks exchange. All ranks run the same program on the same kind of machine,
// so structures travel as they are.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <furl/detail/datum.hpp>

#include "core/lane.hpp"

namespace furl::comm {

using Bytes = std::vector<std::byte>;

enum class Kind : std::uint64_t {
  activations,  ///< Activation after Activation
  accept,       ///< an Accept
  credit,       ///< the bytes of activations that the receiver has dealt with
  landed,       ///< the token of a write-back
  abort,        ///< nothing: the pool has failed
  stop,         ///< nothing: the pool is to start no more tasks
  hello,        ///< the pool's signature, as text
  report,       ///< a Report and a text, up the tree
  verdict,      ///< a Verdict and a text, down the tree
};

struct PoolId {
  core::Lane lane = core::Lane::main;
  Index number = 0;  ///< In the order in which every rank starts the lane's pools.

  // NOLINTNEXTLINE(modernize-use-nullptr): it takes the 0 that orderings compare with for a pointer
  auto operator<=>(const PoolId&) const = default;
};

struct Header {
  PoolId pool;
  std::uint64_t fingerprint = 0;  ///< Of the pool's signature.
  Kind kind = Kind::activations;
};

/// "This output of that task exists." The task's key follows, then the ranks that the receiver
/// must pass it on to, then the payload if it is small.
struct Activation {
  enum class Payload : std::int32_t { none, inside, offered };

  std::int32_t task_class = 0;
  std::int32_t output = 0;
  std::int32_t ranks_below = 0;
  Payload payload = Payload::none;
  detail::Extent extent{};
  Index offer = 0;
  Index priority = 0;
  Index write_back_token = 0;  ///< To send back when the value has landed, unless 0.
};

/// "I have posted a receive for that offer, with this tag."
struct Accept {
  Index offer;
  Index tag;
};

/// Such a payload and its activation stay below Open MPI's eager limit for shared memory.
constexpr Index largest_inside_bytes = 2048;
/// A batch of activations is closed when it has reached this size.
constexpr std::size_t full_batch_bytes = 16384;
constexpr std::size_t longest_text = 3000;

inline std::size_t padded(std::size_t size) { return (size + 7) / 8 * 8; }

/// Adds room for `size` bytes, keeping what follows aligned.
inline std::byte* extend(Bytes& message, std::size_t size) {
  const std::size_t start = message.size();
  message.resize(start + padded(size));
  return message.data() + start;
}

template <typename T>
void write_all(Bytes& message, std::span<T> values) {
  if (values.empty()) return;
  std::memcpy(extend(message, values.size_bytes()), values.data(), values.size_bytes());
}

template <typename T>
void write(Bytes& message, const T& value) {
  write_all(message, std::span(&value, 1));
}

inline void write_text(Bytes& message, std::string_view text) {
  text = text.substr(0, longest_text);
  write(message, text.size());
  write_all(message, std::span(text));
}

class Reader {
 public:
  explicit Reader(std::span<const std::byte> message) : rest_(message) {}

  [[nodiscard]] std::span<const std::byte> rest() const { return rest_; }

  template <typename T>
  std::span<const T> read_all(std::size_t count) {
    const std::span values(reinterpret_cast<const T*>(rest_.data()), count);
    rest_ = rest_.subspan(padded(values.size_bytes()));
    return values;
  }

  template <typename T>
  T read() {
    return read_all<T>(1).front();
  }

  std::string read_text() {
    const auto text = read_all<char>(read<std::size_t>());
    return {text.begin(), text.end()};
  }

 private:
  std::span<const std::byte> rest_;
};

}  // namespace furl::comm
