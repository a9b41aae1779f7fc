// Keeps whichever BLAS the program has from starting threads of its own inside task bodies.
#pragma once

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

/// OpenBLAS's serial build gives wrong results when two threads call it, unless it was built with
/// locks, which cannot be asked.
bool blas_may_be_unsafe();

}  // namespace furl::core
