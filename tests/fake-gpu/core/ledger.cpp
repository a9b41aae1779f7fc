// The ledger is a file with one row for each process, which keeps its row locked. The kernel drops
// the lock however the process ends, and an unlocked row counts for nothing.
#include "core/ledger.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "core/report.hpp"
#include "core/settings.hpp"

namespace fake_gpu {
namespace {

using Row = std::array<std::int64_t, max_devices>;
constexpr off_t row_bytes = sizeof(Row);
// Row 0 holds no figures: its lock makes reading the others and writing one a single step.
constexpr off_t gate_row = 0;

struct flock lock_on(off_t row, short type) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = row * row_bytes, .l_len = 1, .l_pid = 0};
}

class Ledger {
 public:
  Ledger() {
    const std::string& path = settings().ledger_path;
    file_ = path.empty() ? memfd_create("fake-gpu-ledger", MFD_CLOEXEC)
                         : open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (file_ < 0) violation("cannot open the ledger '{}': {}", path, std::strerror(errno));
    const Gate gate(*this);
    while (!set_lock(F_SETLK, own_row_, F_WRLCK)) ++own_row_;
    write_own_row();
  }

  std::int64_t available(int column) const {
    const Gate gate(*this);
    return sum_free(column);
  }

  bool add(int column, std::int64_t bytes) {
    const Gate gate(*this);
    if (bytes > sum_free(column)) return false;
    own_[column] += bytes;
    write_own_row();
    return true;
  }

 private:
  struct Gate {
    explicit Gate(const Ledger& owner) : ledger(owner) {
      while (!ledger.set_lock(F_SETLKW, gate_row, F_WRLCK)) {
        if (errno != EINTR) violation("cannot lock the ledger: {}", std::strerror(errno));
      }
    }
    ~Gate() { ledger.set_lock(F_SETLK, gate_row, F_UNLCK); }

    const Ledger& ledger;
  };

  bool set_lock(int command, off_t row, short type) const {
    auto lock = lock_on(row, type);
    return fcntl(file_, command, &lock) == 0;
  }

  bool held_by_another(off_t row) const {
    auto lock = lock_on(row, F_WRLCK);
    return fcntl(file_, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  }

  std::int64_t sum_free(int column) const {
    std::int64_t used = settings().used_bytes + own_[column];
    Row figures;
    for (off_t row = 1; pread(file_, &figures, row_bytes, row * row_bytes) == row_bytes; ++row) {
      if (held_by_another(row)) used += figures[column];
    }
    return std::max<std::int64_t>(settings().memory_bytes - used, 0);
  }

  void write_own_row() const {
    if (pwrite(file_, &own_, row_bytes, own_row_ * row_bytes) != row_bytes) {
      violation("cannot write the ledger: {}", std::strerror(errno));
    }
  }

  int file_;
  off_t own_row_ = 1;
  Row own_{};
};

int column_of(int device) { return settings().devices[device].physical_number; }

}  // namespace

std::int64_t free_bytes(int device) { return immortal<Ledger>().available(column_of(device)); }

bool take_bytes(int device, std::int64_t bytes) {
  return immortal<Ledger>().add(column_of(device), bytes);
}

void return_bytes(int device, std::int64_t bytes) {
  immortal<Ledger>().add(column_of(device), -bytes);
}

}  // namespace fake_gpu
