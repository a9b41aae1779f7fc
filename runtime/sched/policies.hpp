// The policies by name.
#pragma once

#include <memory>
#include <string>

#include <furl/policy.hpp>

namespace furl::sched {

struct Recipe {
  std::string name;
  PolicyMaker make;
  bool uses_models = true;
  /// Its workers take every task that it has for them, and order those themselves.
  bool places_at_once = false;
};

/// "auto" is resolved. Throws an Error that lists the names if there is no such policy.
Recipe find_policy(const std::string& name, bool has_gpus);

// Each is in a file of policies/.
std::unique_ptr<Policy> make_steal(const Workers& workers);
std::unique_ptr<Policy> make_by_load(const Workers& workers);
std::unique_ptr<Policy> make_eager(const Workers& workers);
std::unique_ptr<Policy> make_priority(const Workers& workers);
std::unique_ptr<Policy> make_dmda(const Workers& workers);
std::unique_ptr<Policy> make_dmdas(const Workers& workers);
std::unique_ptr<Policy> make_heteroprio(const Workers& workers);
std::unique_ptr<Policy> make_multiprio(const Workers& workers);

}  // namespace furl::sched
