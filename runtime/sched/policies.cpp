#include "sched/policies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include <furl/error.hpp>

namespace furl {
namespace {

using sched::Recipe;

struct Registry {
  std::mutex lock;
  std::vector<Recipe> recipes{{"steal", sched::make_steal, false},
                              {"eager", sched::make_eager, false},
                              {"priority", sched::make_priority, false},
                              {"dmda", sched::make_dmda},
                              {"dmdas", sched::make_dmdas},
                              {"heteroprio", sched::make_heteroprio},
                              {"multiprio", sched::make_multiprio}};
};

Registry& registry() {
  static Registry instance;
  return instance;
}

}  // namespace

void add_policy(const std::string& name, PolicyMaker make) {
  const std::lock_guard lock(registry().lock);
  std::vector<Recipe>& recipes = registry().recipes;
  if (name == "auto" || std::ranges::count(recipes, name, &Recipe::name) > 0) {
    throw Error(fmt::format("there is a scheduler '{}' already", name));
  }
  if (name.empty() || !make) throw Error("a policy needs a name and a maker");
  recipes.push_back({name, std::move(make)});
}

Recipe sched::find_policy(const std::string& name, bool has_gpus) {
  if (name == "auto") return find_policy(has_gpus ? "multiprio" : "steal", has_gpus);
  if (name == "steal" && has_gpus) return {name, make_by_load, false, true};
  const std::lock_guard lock(registry().lock);
  std::string names = "auto";
  for (const Recipe& recipe : registry().recipes) {
    if (recipe.name == name) return recipe;
    names += ", " + recipe.name;
  }
  throw Error(fmt::format("there is no scheduler '{}'; the schedulers are {}", name, names));
}

}  // namespace furl
