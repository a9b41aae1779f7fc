// The ranks assemble the matrix a piece at a time, in the file's order, and rank 0 prints each.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <furl/error.hpp>
#include <furl/la/matrix_market.hpp>

#include "io/output_file.hpp"
#include "kernels/scalars.hpp"

namespace furl::la {
namespace {

constexpr Index piece_bytes = 1 << 18;

// The entries from position `first` on, counted down the columns. Collective.
template <Scalar T>
std::vector<T> assemble(const TiledMatrix<T>& matrix, Index first, Index count) {
  // Summed as integers, which keeps every bit: each has one owner, and the others give zero.
  std::vector<Index> bits((count * sizeof(T) + sizeof(Index) - 1) / sizeof(Index));
  std::byte* const bytes = std::as_writable_bytes(std::span(bits)).data();
  for (Index done = 0; done < count;) {
    const Index row = (first + done) % matrix.m;
    const Index column = (first + done) / matrix.m;
    const Index run = std::min({count - done, matrix.mb - row % matrix.mb, matrix.m - row});
    if (matrix.is_local(row / matrix.mb, column / matrix.nb)) {
      const Tile<const T> tile = matrix.tile(row / matrix.mb, column / matrix.nb);
      std::memcpy(bytes + done * sizeof(T), &tile(row % matrix.mb, column % matrix.nb),
                  run * sizeof(T));
    }
    done += run;
  }
  matrix.context().all_reduce(bits, Reduction::sum);
  std::vector<T> entries(count);
  std::memcpy(static_cast<void*>(entries.data()), bytes, count * sizeof(T));
  return entries;
}

// The shortest text that reads back as `value`.
template <typename R>
void print(std::string& text, R value, char separator) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  text += separator;
}

template <Scalar T>
std::string lines_of(const std::vector<T>& entries) {
  std::string text;
  for (const T& entry : entries) {
    print(text, std::real(entry), is_real<T> ? '\n' : ' ');
    if constexpr (!is_real<T>) print(text, entry.imag(), '\n');
  }
  return text;
}

}  // namespace

struct MatrixMarketWriter::State {
  Context* context = nullptr;
  std::optional<io::OutputFile> file;  ///< On rank 0.

  void with_file(const std::function<void(io::OutputFile&)>& action) {
    context->fail_together([&] {
      try {
        if (file) action(*file);
      } catch (...) {
        file->discard();
        throw;
      }
    });
  }
};

MatrixMarketWriter::MatrixMarketWriter(Context& context, const std::string& path)
    : state_(std::make_unique<State>()) {
  state_->context = &context;
  context.fail_together([&] {
    if (context.rank() == 0) state_->file.emplace(path);
  });
}

MatrixMarketWriter::MatrixMarketWriter(MatrixMarketWriter&& other) noexcept = default;
MatrixMarketWriter::~MatrixMarketWriter() = default;

template <Scalar T>
void MatrixMarketWriter::write(const TiledMatrix<T>& matrix) {
  state_->context->fail_together([&] {
    if (&matrix.context() == state_->context) return;
    throw Error("the matrix to be written belongs to another context");
  });
  state_->with_file([&](io::OutputFile& file) {
    file.begin();
    file.append(fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n",
                            is_real<T> ? "real" : "complex", matrix.m, matrix.n));
  });
  const Index entries = matrix.m * matrix.n;
  const Index piece_entries = piece_bytes / sizeof(T);
  for (Index first = 0; first < entries; first += piece_entries) {
    const auto piece = assemble(matrix, first, std::min(piece_entries, entries - first));
    state_->with_file([&](io::OutputFile& file) { file.append(lines_of(piece)); });
  }
  state_->with_file([](io::OutputFile& file) { file.commit(); });
}

#define FURL_INSTANTIATE(T) template void MatrixMarketWriter::write(const TiledMatrix<T>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
