// What the generated graphs call, and how they make themselves known to the test.
#pragma once

#include <array>
#include <functional>

#include <furl/furl.hpp>

#include "blend.hpp"

namespace random_graphs {

using furl::Index;
using Matrix = furl::TiledMatrix<Word>;

constexpr Index side = 8;
constexpr Index most_classes = 5;
constexpr Index most_tasks = most_classes * side * side;

/// How often each task ran on this rank, and when. The ranks share a host, and so a clock.
struct Diary {
  using Column = std::array<Index, most_tasks>;

  Word delay_seed = 0;  ///< 0 for no delays.
  Column runs{};
  Column began{};
  Column ended{};
};

/// Notes the time that a body takes, which it may draw out.
class Visit {
 public:
  Visit(Diary& diary, Index task_class, Index i, Index j, bool may_wait);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

 private:
  Diary& diary_;
  Index task_;
};

struct Host {};
constexpr Host host;

using Target = furl::Tile<Word>;
using Source = furl::Tile<const Word>;
void blend(Host where, Target target, bool has_value, Source source, Word salt);
void blend(furl::CudaStream& where, Target target, bool has_value, Source source, Word salt);
void blend(furl::Nested& where, Target target, bool has_value, Source source, Word salt);

/// The collections of write-graph's header.
struct Stage {
  furl::Context& context;
  Matrix r, k, w, b0, b1;
  Diary diary{};
};

using Run = std::function<void(Stage& stage, Index n, Index m)>;
/// `expected` is the output of interpreter.py.
bool add_program(int seed, Run run, const char* expected);

}  // namespace random_graphs
