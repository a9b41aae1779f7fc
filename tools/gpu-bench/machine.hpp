// What a reader of the table should know about the machine.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace furl::gpu_bench {

struct Machine {
  bool is_test_double = false;
  std::vector<std::pair<std::string, std::string>> facts;
};

/// Of the first GPU. Throws if there is none.
Machine look_at_machine();

}  // namespace furl::gpu_bench
