// The mistakes that graphs/broken.jdf can make.
#pragma once

enum Fault {
  no_fault,
  no_input,
  remote_read,
  short_guard,
  fed_twice,
  not_awaited,
  outside,
  cycle,
  no_producer,
  short_chain,
  division,
};
