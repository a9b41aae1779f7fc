#include <furl/error.hpp>

#include "core/engine.hpp"

namespace furl {

bool detail::announce_cuda_body() { return true; }

std::unique_ptr<core::Devices> core::open_devices(Engine& engine) {
  if (engine.configuration().gpus.value_or(0) > 0) throw Error("this build has no GPU back end");
  return nullptr;
}

}  // namespace furl
