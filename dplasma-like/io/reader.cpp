// Rank 0 parses a batch of entries and broadcasts it; each rank keeps those that fall in its tiles.
#include <fmt/core.h>

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <furl/error.hpp>
#include <furl/la/matrix_market.hpp>

#include "io/parser.hpp"
#include "kernels/scalars.hpp"

namespace furl::la {
namespace {

constexpr std::size_t batch_entries = (1 << 20) / sizeof(io::Entry);

template <typename T>
void share(Context& context, std::span<T> values) {
  context.broadcast(std::as_writable_bytes(values), 0);
}

template <Scalar T>
TiledMatrix<T> allocate(Context& context, const MatrixSpec& spec, const std::string& path) {
  try {
    return TiledMatrix<T>(context, spec);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path, error.what()));
  }
}

template <Scalar T>
T mirrored(io::Symmetry symmetry, T value) {
  if (symmetry == io::Symmetry::skew) return -value;
  return symmetry == io::Symmetry::hermitian ? conjugate(value) : value;
}

template <Scalar T>
void deposit(TiledMatrix<T>& matrix, Index row, Index column, T value) {
  const Index i = row / matrix.mb;
  const Index j = column / matrix.nb;
  if (!matrix.is_local(i, j)) return;
  T& entry = matrix.tile(i, j)(row - i * matrix.mb, column - j * matrix.nb);
  // Adding to zero would lose the sign of -0.
  entry = entry == T{} ? value : entry + value;
}

}  // namespace

struct MatrixMarketReader::State {
  Context* context;
  std::string path;
  std::optional<io::Parser> parser{};  ///< On rank 0.
  io::Header header{};
  bool was_read = false;

  /// The same entries on every rank. A batch that is not full is the last.
  void next_batch(io::Precision precision, std::vector<io::Entry>& batch) {
    batch.clear();
    context->fail_together([&] {
      while (parser && batch.size() < batch_entries) {
        const std::optional<io::Entry> entry = parser->next(precision);
        if (!entry) break;
        batch.push_back(*entry);
      }
    });
    std::size_t size = batch.size();
    share(*context, std::span<std::size_t>(&size, 1));
    batch.resize(size);
    share(*context, std::span(batch));
  }
};

MatrixMarketReader::MatrixMarketReader(Context& context, const std::string& path)
    : state_(std::make_unique<State>(State{&context, path})) {
  context.fail_together([&] {
    if (context.rank() == 0) state_->header = state_->parser.emplace(path).header();
  });
  share(context, std::span<io::Header>(&state_->header, 1));
}

MatrixMarketReader::MatrixMarketReader(MatrixMarketReader&& other) noexcept = default;
MatrixMarketReader::~MatrixMarketReader() = default;

Index MatrixMarketReader::rows() const { return state_->header.rows; }
Index MatrixMarketReader::columns() const { return state_->header.columns; }
bool MatrixMarketReader::is_complex() const { return state_->header.field == io::Field::complex; }

template <Scalar T>
TiledMatrix<T> MatrixMarketReader::read(MatrixSpec spec) {
  const std::string& path = state_->path;
  if (is_real<T> && is_complex()) {
    throw Error(fmt::format("{}:1: a complex matrix cannot be read in a real precision", path));
  }
  if (state_->was_read) throw Error(fmt::format("{} has been read already", path));
  spec.rows = rows();
  spec.columns = columns();
  TiledMatrix<T> matrix = allocate<T>(*state_->context, spec, path);
  state_->was_read = true;

  const auto precision = std::same_as<Real<T>, float> ? io::Precision::single : io::Precision::full;
  const io::Symmetry symmetry = state_->header.symmetry;
  std::vector<io::Entry> batch;
  do {
    state_->next_batch(precision, batch);
    for (const io::Entry& entry : batch) {
      const T value = from_parts<T>(entry.real, entry.imaginary);
      deposit(matrix, entry.row, entry.column, value);
      if (symmetry == io::Symmetry::general || entry.row == entry.column) continue;
      deposit(matrix, entry.column, entry.row, mirrored(symmetry, value));
    }
  } while (batch.size() == batch_entries);
  state_->parser.reset();
  return matrix;
}

#define FURL_INSTANTIATE(T) template TiledMatrix<T> MatrixMarketReader::read(MatrixSpec);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
