// A function of ScaLAPACK or LAPACK that we export too, and the count of what became of its calls.
#pragma once

#include <atomic>
#include <complex>
#include <cstddef>
#include <tuple>
#include <type_traits>

#include <furl/tile.hpp>

namespace furl::drop_in {

enum class Outcome {
  served,
  forwarded,
  wrong,     ///< Forwarded for the error that it will get.
  ignored,   ///< Forwarded, and no work of the program's: a query, or a library's own step.
  rejected,  ///< The real library has seen it, and reported its error.
};

/// The function that `name` means without us, to the code at `caller`. Ends the program if none.
void* real_function(const char* name, const void* caller);

void count(Outcome outcome);
/// For all ranks but the first.
void print_no_counts();
void forget_counts();

/// A size from that variable, or `usual`. A bad one is a warning.
Index threshold_from(const char* variable, Index usual);

/// Prints the first of the process's reasons for forwarding a call that was begun.
void warn_of_fallback(const char* name, const char* reason);

struct Entry {
  const char* name;
  void* real;
  const void* caller;

  /// Fortran also passes the length of each of its strings, of which there are at most four.
  template <typename... Arguments>
  void forward(Arguments... arguments) const {
    using Length = std::size_t;
    reinterpret_cast<void (*)(Arguments..., Length, Length, Length, Length)>(real)(arguments..., 1,
                                                                                   1, 1, 1);
  }

  template <typename Serve, typename... Arguments>
  void intercept(Serve serve, Arguments... arguments) const {
    Outcome outcome = serve(*this, arguments...);
    if (outcome != Outcome::served && outcome != Outcome::rejected) forward(arguments...);
    // Where there is an info, it knows better than we do whether the arguments were wrong.
    const auto last = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
    if constexpr (std::is_same_v<decltype(last), int* const>) {
      const bool is_judged = outcome == Outcome::forwarded || outcome == Outcome::wrong;
      if (is_judged) outcome = *last < 0 ? Outcome::wrong : Outcome::forwarded;
    }
    count(outcome);
  }
};

// Fortran's arguments.
using Int = const int*;
using Letter = const char*;

}  // namespace furl::drop_in

/// The body of an exported function.
#define FURL_INTERCEPT(SERVE, ...)                                          \
  const void* const caller = __builtin_return_address(0);                   \
  static void* const real = furl::drop_in::real_function(__func__, caller); \
  furl::drop_in::Entry{__func__, real, caller}.intercept(SERVE, __VA_ARGS__)

#define FURL_EXPORT extern "C" [[gnu::visibility("default")]] void

/// Calls `DEFINE(name, type)` for the routine in each precision.
#define FURL_IN_EACH_PRECISION(DEFINE, PREFIX, NAME) \
  DEFINE(PREFIX##s##NAME##_, float)                  \
  DEFINE(PREFIX##d##NAME##_, double)                 \
  DEFINE(PREFIX##c##NAME##_, std::complex<float>)    \
  DEFINE(PREFIX##z##NAME##_, std::complex<double>)
