// A program for ScaLAPACK that knows nothing of Furl, to run with and without the drop-in library.
#include "peers/scalapack.hpp"

#include <mpi.h>

#include <cmath>
#include <cstdint>

#include "command_line.hpp"

namespace furl::bench {
namespace {

constexpr int one = 1;

std::vector<int> indices_of(int n, int block, int parts, int mine) {
  std::vector<int> indices;
  for (int i = 0; i < n; ++i) {
    if (i / block % parts == mine) indices.push_back(i);
  }
  return indices;
}

/// A symmetric system whose solution is all ones.
class System {
 public:
  System(const Trial& trial, int rank, int ranks)
      : routine_(trial.routine), n_(static_cast<int>(trial.n)) {
    const auto block = static_cast<int>(trial.tile);
    const int grid_columns = ranks / trial.grid_rows;
    int grid = 0;
    Cblacs_get(-1, 0, &grid);
    Cblacs_gridinit(&grid, "Row-major", trial.grid_rows, grid_columns);
    rows_ = indices_of(n_, block, trial.grid_rows, rank / grid_columns);
    columns_ = indices_of(n_, block, grid_columns, rank % grid_columns);
    descriptor_ = {
        1, grid, n_, n_, block, block, 0, 0, std::max(static_cast<int>(rows_.size()), 1)};
    a_.reserve(rows_.size() * columns_.size());
    for (const int j : columns_) {
      for (const int i : rows_) a_.push_back(entry(i, j));
    }
    pivots_.resize(n_ + block);
    tau_.resize(n_);
    work_size_ = block * (2 * n_ + 2 * block);
    work_.resize(routine_ == "geqrf" ? work_size_ : 0);
  }

  void factor() {
    const int* const desc = descriptor_.data();
    if (routine_ == "potrf") {
      pdpotrf_("L", &n_, a_.data(), &one, &one, desc, &info_);
    } else if (routine_ == "getrf") {
      pdgetrf_(&n_, &n_, a_.data(), &one, &one, desc, pivots_.data(), &info_);
    } else {
      pdgeqrf_(&n_, &n_, a_.data(), &one, &one, desc, tau_.data(), work_.data(), &work_size_,
               &info_);
    }
  }

  void check() {
    const bool has_side = !columns_.empty() && columns_.front() == 0;
    std::vector<double> b(rows_.size());
    for (std::size_t i = 0; has_side && i < b.size(); ++i) {
      for (int j = 0; j < n_; ++j) b[i] += entry(rows_[i], j);
    }
    solve(b.data());
    if (has_side && !std::ranges::all_of(b, [](double x) { return std::abs(x - 1) < 1e-6; }))
      throw std::runtime_error(routine_ + " gave wrong factors");
  }

 private:
  [[nodiscard]] double entry(int i, int j) const {
    std::uint64_t bits = (std::uint64_t{1} << 32) * std::min(i, j) + std::max(i, j) + 1;
    for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15U;
    return static_cast<double>(bits >> 11) * 0x1p-53 - 0.5 +
           (i == j && routine_ == "potrf" ? n_ : 0);
  }

  void solve(double* b) {
    const int* const desc = descriptor_.data();
    double* const a = a_.data();
    if (routine_ == "potrf") {
      pdpotrs_("L", &n_, &one, a, &one, &one, desc, b, &one, &one, desc, &info_);
    } else if (routine_ == "getrf") {
      pdgetrs_("N", &n_, &one, a, &one, &one, desc, pivots_.data(), b, &one, &one, desc, &info_);
    } else {
      pdormqr_("L", "T", &n_, &one, &n_, a, &one, &one, desc, tau_.data(), b, &one, &one, desc,
               work_.data(), &work_size_, &info_);
      pdtrsv_("U", "N", "N", &n_, a, &one, &one, desc, b, &one, &one, desc, &one);
    }
  }

  std::string routine_;
  int n_;
  std::vector<int> rows_;
  std::vector<int> columns_;
  std::array<int, 9> descriptor_{};
  std::vector<double> a_;
  std::vector<int> pivots_;
  std::vector<double> tau_;
  std::vector<double> work_;
  int work_size_ = 0;
  int info_ = 0;
};

// Only the process's first call is timed, so a preloaded library's start counts.
void run(Words words) {
  const Trial trial = words.trial(words.routine(), 1);
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (trial.grid_rows == 0 || ranks % trial.grid_rows != 0)
    throw UsageError("GRID_ROWS must divide the number of ranks");
  System system(trial, rank, ranks);
  MPI_Barrier(MPI_COMM_WORLD);
  const double seconds = seconds_of([&] {
    system.factor();
    MPI_Barrier(MPI_COMM_WORLD);
  });
  double peak_bytes = peak_memory_bytes();
  MPI_Allreduce(MPI_IN_PLACE, &peak_bytes, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  system.check();
  if (rank == 0) print_figures({{"seconds", seconds}, {"peak_bytes", peak_bytes}});
  MPI_Finalize();
}

}  // namespace
}  // namespace furl::bench

int main(int argc, char** argv) {
  using namespace furl::bench;
  return exit_status_of([&] { run(Words({argv + 1, argv + argc})); });
}
