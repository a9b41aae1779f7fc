// Keeps whichever BLAS the program has from starting threads of its own inside task bodies,
// except those that were given cores for that.
#pragma once

#include <span>

#include "core/placement.hpp"

namespace furl::core {

/// While any of these lives, the process-wide setting is one thread. The last one restores it.
class SingleThreadedBlas {
 public:
  SingleThreadedBlas();
  SingleThreadedBlas(const SingleThreadedBlas&) = delete;
  SingleThreadedBlas& operator=(const SingleThreadedBlas&) = delete;
  ~SingleThreadedBlas();
};

/// For the libraries whose setting belongs to a thread. Each worker calls it once.
void use_one_blas_thread_here();

/// While it lives, OpenMP regions and BLAS calls that the calling worker starts use a group's
/// cores.
class ForkedThreads {
 public:
  /// The caller is `members[own]`. A BLAS with one setting for the whole process is threaded only
  /// if the group `has_all` workers.
  ForkedThreads(std::span<const Processors> members, int own, bool has_all);
  ForkedThreads(const ForkedThreads&) = delete;
  ForkedThreads& operator=(const ForkedThreads&) = delete;
  ~ForkedThreads();

 private:
  const Processors& own_;
  const int size_;
  const bool has_all_;
  int openmp_before_ = 1;
};

/// OpenBLAS's serial build gives wrong results when two threads call it, unless it was built with
/// locks, which cannot be asked.
bool blas_may_be_unsafe();

}  // namespace furl::core
