#include "tuning/profile.hpp"

#include <furl/error.hpp>

#include "target.hpp"

using namespace furl::la::tuning;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Profile profile;
  try {
    profile = read_profile(file_with(data, size));
  } catch (const furl::Error&) {
    return 0;
  }
  require(parse_profile(as_json(profile), "copy") == profile, "a profile changes when it is saved");
  return 0;
}
