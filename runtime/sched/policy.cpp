#include "sched/policy.hpp"

#include <fmt/core.h>

#include <array>
#include <string_view>

#include <furl/error.hpp>

namespace furl::sched {

std::unique_ptr<Policy> make_policy(const std::string& name, int workers) {
  struct Entry {
    std::string_view name;
    std::unique_ptr<Policy> (*make)(int);
  };
  static constexpr std::array policies{Entry{"steal", make_work_stealing},
                                       Entry{"priority", make_shared_queue}};
  std::string names;
  for (const Entry& policy : policies) {
    if (policy.name == name) return policy.make(workers);
    names += fmt::format("{}{}", names.empty() ? "" : ", ", policy.name);
  }
  throw Error(fmt::format("there is no scheduler '{}'; the schedulers are {}", name, names));
}

}  // namespace furl::sched
