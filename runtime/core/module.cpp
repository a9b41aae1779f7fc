#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

#include <furl/detail/module.hpp>
#include <furl/error.hpp>

namespace furl::detail {

void* load_beside(const void* own_address, const char* file, const char* symbol) {
  Dl_info own{};
  if (dladdr(own_address, &own) == 0) throw Error(fmt::format("cannot tell where {} is", file));
  const std::filesystem::path path = std::filesystem::path(own.dli_fname).replace_filename(file);
  void* const module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const address = module != nullptr ? dlsym(module, symbol) : nullptr;
  if (address == nullptr) throw Error(fmt::format("cannot load {}: {}", file, dlerror()));
  return address;
}

}  // namespace furl::detail
