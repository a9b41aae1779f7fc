// What the graphs' formulas call. furlc cannot see into it, so only FURL_CHECK finds the mistakes.
#pragma once

#include <atomic>
#include <vector>

#include <furl/tile.hpp>

enum class Slip {
  nothing,
  // edges.jdf
  no_input,
  remote_read,
  short_guard,
  fed_twice,
  not_awaited,
  wrong_flow,
  outside,
  no_producer,
  sent_twice,
  awaited_twice,
  both_twice,
  defined_twice,
  short_cycle,
  long_cycle,
  division,
  // races.jdf and regions.jdf
  early_writer,
  early_reader,
  early_store,
  early_in_place,
  same_half,
  whole_reader,
};

inline Slip slip = Slip::nothing;
inline std::atomic<furl::Index> bodies_run = 0;

bool slips(Slip which);

/// The graph that drawn.jdf stands for.
struct Drawing {
  std::vector<std::vector<furl::Index>> before;  ///< By task.
  std::vector<std::vector<furl::Index>> after;
  std::vector<furl::Index> element;
  std::vector<bool> writes;
};
