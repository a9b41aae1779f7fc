// Types of the test graphs' globals.
#pragma once

struct Limits {
  int last;
};

/// The mistakes that graphs/broken.jdf can make.
enum Fault {
  no_fault,
  no_input,
  remote_read,
  short_guard,
  fed_twice,
  not_awaited,
  wrong_sender,
  sent_twice,
  outside,
  cycle,
  no_producer,
  short_chain,
  division,
};

/// Its argument, in a way that furlc cannot see through. It would refuse the wrong graphs.
inline bool unforeseen(bool condition) {
  const volatile bool copy = condition;
  return copy;
}
