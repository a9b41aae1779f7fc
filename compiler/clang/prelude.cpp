#include "clang/prelude.hpp"

namespace furl::compiler {
namespace {

// Arithmetic on a value of unknown type, which may be real or unsigned, gives another such value.
// Only where C++ itself asks for an integer is it taken for one.
constexpr const char* unknown_type = R"(
#define FURL_OPERATOR(Result, op) \
  friend Result operator op(const furl_unknown&, const furl_unknown&); \
  template <class T> friend Result operator op(const furl_unknown&, T); \
  template <class T> friend Result operator op(T, const furl_unknown&);
#define FURL_ARITHMETIC(op) \
  FURL_OPERATOR(furl_unknown, op) template <class T> furl_unknown& operator op##=(T);
struct furl_unknown {
  furl_unknown();
  template <class T> furl_unknown(T);
  operator long() const;
  template <class T> operator T*() const;
  furl_unknown* operator->() const;
  furl_unknown& operator*() const;
  template <class T> furl_unknown& operator[](T) const;
  template <class... T> furl_unknown& operator()(T...) const;
  furl_unknown operator+() const;
  furl_unknown operator-() const;
  furl_unknown operator~() const;
  furl_unknown& operator++();
  furl_unknown& operator--();
  furl_unknown operator++(int);
  furl_unknown operator--(int);
  FURL_ARITHMETIC(+) FURL_ARITHMETIC(-) FURL_ARITHMETIC(*) FURL_ARITHMETIC(/) FURL_ARITHMETIC(%)
  FURL_ARITHMETIC(&) FURL_ARITHMETIC(|) FURL_ARITHMETIC(^) FURL_ARITHMETIC(<<) FURL_ARITHMETIC(>>)
  FURL_OPERATOR(bool, <) FURL_OPERATOR(bool, <=) FURL_OPERATOR(bool, >) FURL_OPERATOR(bool, >=)
)";

// The `int = 0` keeps a catch-all out of the way of `std::min<long>(a, b)`.
constexpr const char* library = R"(
#define FURL_EXTREME(name, op) \
  template <class T> constexpr T name(T a, T b) { return a op b ? a : b; } \
  constexpr long name(long a, int b) { return a op b ? a : b; } \
  constexpr long name(int a, long b) { return a op b ? a : b; } \
  template <int = 0, class A, class B> furl_unknown name(A, B);
namespace furl_library {
using int8_t = __INT8_TYPE__;
using int16_t = __INT16_TYPE__;
using int32_t = __INT32_TYPE__;
using int64_t = __INT64_TYPE__;
using uint8_t = __UINT8_TYPE__;
using uint16_t = __UINT16_TYPE__;
using uint32_t = __UINT32_TYPE__;
using uint64_t = __UINT64_TYPE__;
using intptr_t = __INTPTR_TYPE__;
using uintptr_t = __UINTPTR_TYPE__;
using ptrdiff_t = __PTRDIFF_TYPE__;
using ssize_t = __PTRDIFF_TYPE__;
using size_t = __SIZE_TYPE__;
FURL_EXTREME(min, <=)
FURL_EXTREME(max, >=)
template <class T> constexpr T clamp(T x, T low, T high) {
  return x < low ? low : high < x ? high : x;
}
constexpr int abs(int x) { return x < 0 ? -x : x; }
constexpr long abs(long x) { return x < 0 ? -x : x; }
template <class T> furl_unknown abs(T);
constexpr long labs(long x) { return x < 0 ? -x : x; }
constexpr long long llabs(long long x) { return x < 0 ? -x : x; }
extern furl_unknown memset, memcpy, memmove, strcpy, strncpy, sprintf, snprintf;
extern furl_unknown fill, fill_n, iota, copy, copy_n;
}
namespace std {
using namespace furl_library;
template <class T> struct complex : furl_unknown { using furl_unknown::furl_unknown; };
}
namespace furl {
using Index = __INT64_TYPE__;
template <class T> concept Scalar = true;
template <class T> struct TiledMatrix : furl_unknown {};
template <class T> struct Vector : furl_unknown {};
template <class T, int = 1> struct Collection : furl_unknown {};
}
#define NULL __null
#define INT_MAX __INT_MAX__
#define assert(...) ((void)0)
#define restrict
#define __host__
#define __device__
#define __global__
)";

}  // namespace

std::string prelude(std::set<std::string> members, std::set<std::string> integer_members) {
  integer_members.insert({"m", "n", "mb", "nb", "mt", "nt", "lm", "ln", "lmt", "lnt"});
  members.insert(integer_members.begin(), integer_members.end());
  std::string text = unknown_type;
  for (const std::string& member : members) {
    // Only a static member can have the type of its own class.
    text += (integer_members.contains(member) ? "long " : "static furl_unknown ") + member + ";\n";
  }
  return text + "};" + library;
}

}  // namespace furl::compiler
