// Runs every generated graph in rounds of random settings, and compares it with the interpreter.
// FURL_RANDOM_ROUNDS="FIRST COUNT" chooses the rounds, which with the ranks are their seeds.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>
#include <sstream>
#include <vector>

#include <catch2/catch.hpp>

#include "bodies.hpp"

namespace random_graphs {
namespace {

constexpr Index lanes = 3;
using Lanes = std::array<Word, lanes>;

struct Expected {
  Index n = 0;
  Index m = 0;
  std::map<Index, Lanes> results{};
  std::map<Index, Lanes> stored{};
  std::vector<std::pair<Index, Index>> edges{};
};

struct Program {
  Run run;
  std::vector<Expected> sizes;
};

std::map<int, Program>& programs() {
  static std::map<int, Program> by_seed;
  return by_seed;
}

template <typename F>
void for_each_tile(Matrix& matrix, F visit) {
  matrix.for_each_local(
      [&](Index i, Index j) { visit((j / side * side + i) * side + j % side, matrix.tile(i, j)); });
}

Lanes first_values(Index collection, Index task) {
  const Word first = (collection * 1000 + task) * 10;
  return {first, first + 1, first + 2};
}

// What a tile holds: entry (r, c) is lane r + 2c. Whole columns keep the sanitizers quick.
class Pattern {
 public:
  Pattern(const Lanes& values, Index rows) : rows_(rows), run_(rows + lanes) {
    for (Index at = 0; at < rows + lanes; ++at) run_[at] = values.at(at % lanes);
  }

  void write(Target tile) const {
    for (Index c = 0; c < tile.columns; ++c) std::copy_n(column(c), rows_, &tile(0, c));
  }

  [[nodiscard]] bool matches(Target tile) const {
    for (Index c = 0; c < tile.columns; ++c) {
      if (!std::equal(column(c), column(c) + rows_, &tile(0, c))) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] const Word* column(Index c) const { return run_.data() + 2 * c % lanes; }

  Index rows_;
  std::vector<Word> run_;
};

class Round {
 public:
  Round(int seed, int most_gpus) : random_(seed), most_gpus_(most_gpus) {}

  void run() {
    furl::Context context(choose_settings());
    const furl::MatrixSpec spec = choose_distribution(context.ranks());
    Stage stage{context,         {context, spec},
                {context, spec}, {context, choose_distribution(context.ranks())},
                {context, spec}, {context, spec}};
    for (const auto& [seed, program] : programs()) {
      const Expected& expected = program.sizes.at(choose({0, 0, 0, 1, 1, 1, 2, 3}));
      INFO("graph " << seed << " with N = " << expected.n << " and M = " << expected.m);
      prepare(stage);
      program.run(stage, expected.n, expected.m);
      check_values(stage, expected);
      check_order(stage, expected);
    }
  }

 private:
  template <typename T>
  T choose(std::initializer_list<T> choices) {
    return std::data(choices)[random_() % choices.size()];
  }

  furl::Settings choose_settings() {
    using furl::Broadcast;
    using furl::Splitting;
    // The largest tiles are beyond what an activation carries.
    tile_ = choose({1, 3, 17});
    const int gpus = std::min(choose({0, 0, 1, 2}), most_gpus_);
    return {.threads = choose({1, 2, 3, 4}),
            .scheduler = choose({"auto", "auto", "steal", "eager", "priority", "dmda", "dmdas",
                                 "heteroprio", "multiprio"}),
            .broadcast = choose({Broadcast::star, Broadcast::chain, Broadcast::binomial}),
            .send_window = choose({1, 16}),
            .message_bytes = choose({1, 10'000, 1 << 26}),
            .gpus = gpus,
            .gpu_streams = choose({1, 3}),
            .gpu_bytes = choose({8, 20, 1000}) * (tile_ * tile_ * Index{sizeof(Word)} + 256),
            .gpu_only = gpus > 0 && choose({false, true}),
            .inner_tile = tile_ / 2 + 1,
            .splitting = choose({Splitting::when_idle, Splitting::always, Splitting::never}),
            .check = choose({false, false, false, true})};
  }

  furl::MatrixSpec choose_distribution(int ranks) {
    furl::MatrixSpec spec{.rows = side * tile_,
                          .columns = most_classes * side * tile_,
                          .tile_rows = tile_,
                          .layout = choose({furl::Layout::tile, furl::Layout::lapack})};
    if (choose({true, false, false})) {
      spec.layout = furl::Layout::tile;
      spec.owner = [ranks, salt = random_()](Index i, Index j) {
        return static_cast<int>(((salt + i * 97 + j) * 0x9e3779b97f4a7c15U >> 40) % ranks);
      };
      return spec;
    }
    int rows = choose({1, 2, 3, ranks});
    if (ranks % rows != 0) rows = 1;
    spec.grid = {rows, ranks / rows, choose({1, 1, 2}), choose({1, 1, 3})};
    return spec;
  }

  void prepare(Stage& stage) {
    Index collection = 0;
    for (Matrix* const matrix : {&stage.r, &stage.k, &stage.w, &stage.b0, &stage.b1}) {
      for_each_tile(*matrix, [&](Index task, Target tile) {
        Pattern(first_values(collection, task), tile.rows).write(tile);
      });
      ++collection;
    }
    stage.diary = {.delay_seed = choose({0, 1}) * random_()};
  }

  // What a task borrowed from B0 or B1 is not written back, and so is not specified.
  static void check_values(Stage& stage, const Expected& expected) {
    const auto check = [](Index collection, Matrix& matrix, const std::map<Index, Lanes>& changed) {
      std::vector<Index> wrong_tiles;
      for_each_tile(matrix, [&](Index task, Target tile) {
        const auto found = changed.find(task);
        const Lanes right = found != changed.end() ? found->second : first_values(collection, task);
        if (!Pattern(right, tile.rows).matches(tile)) wrong_tiles.push_back(task);
      });
      CAPTURE(collection, wrong_tiles);
      CHECK(wrong_tiles.empty());
    };
    check(0, stage.r, expected.results);
    check(1, stage.k, {});
    check(2, stage.w, expected.stored);
  }

  // This is all that shows a CTL edge.
  static void check_order(Stage& stage, const Expected& expected) {
    Diary& diary = stage.diary;
    for (Diary::Column* const column : {&diary.runs, &diary.began, &diary.ended}) {
      stage.context.all_reduce(*column, furl::Reduction::sum);
    }
    Diary::Column once{};
    for (const auto& [task, result] : expected.results) once.at(task) = 1;
    CHECK(diary.runs == once);
    std::vector<std::pair<Index, Index>> early = expected.edges;
    std::erase_if(early, [&](const auto& edge) {
      return diary.ended.at(edge.first) <= diary.began.at(edge.second);
    });
    CAPTURE(early);
    CHECK(early.empty());
  }

  std::mt19937_64 random_;
  int most_gpus_;
  Index tile_ = 0;
};

TEST_CASE("random graphs give the interpreter's results") {
  const char* const given = std::getenv("FURL_RANDOM_ROUNDS");
  int first = 0;
  int count = 0;
  REQUIRE(std::istringstream(given != nullptr ? given : "0 4") >> first >> count);
  REQUIRE_FALSE(programs().empty());
  const furl::Context world({.threads = 1, .gpu_bytes = 1 << 20});
  // The ranks may all use both of the double's devices, where their share would be one.
  const char* const devices = std::getenv("FAKE_GPU_DEVICES");
  const int most_gpus = devices != nullptr && std::string(devices) == "2" ? 2 : world.gpus();
  for (int round = first; round < first + count; ++round) {
    CAPTURE(round);
    Round(round * 100 + world.ranks(), most_gpus).run();
  }
  if (world.rank() == 0) fmt::print("{} combinations\n", count * programs().size());
}

}  // namespace

bool add_program(int seed, Run run, const char* expected) {
  Program& program = programs()[seed] = {std::move(run), {}};
  std::istringstream text(expected);
  Index first = 0;
  for (std::string kind; text >> kind >> first;) {
    if (kind == "sizes") {
      text >> program.sizes.emplace_back(Expected{first}).m;
    } else if (kind == "edge") {
      text >> program.sizes.back().edges.emplace_back(first, 0).second;
    } else {
      Expected& last = program.sizes.back();
      for (Word& lane : (kind == "task" ? last.results : last.stored)[first]) text >> lane;
    }
  }
  return true;
}

}  // namespace random_graphs
