#include "roster.hpp"

#include <dlfcn.h>
#include <strings.h>
#include <unistd.h>

#include "command_line.hpp"
#include "peers/dplasma.hpp"

namespace furl::bench {
namespace {

namespace fs = std::filesystem;

bool is_program(const fs::path& path) {
  return fs::is_regular_file(path) && access(path.c_str(), X_OK) == 0;
}

std::string if_built(const fs::path& path) { return is_program(path) ? path : ""; }

std::string parsec_program(const std::string& given) {
  if (given.empty()) return "";
  if (!is_program(given)) throw UsageError("--parsec: " + given + " is not a program");
  return fs::absolute(given);
}

std::string dplasma_folder(const std::string& given) {
  if (given.empty()) return "";
  for (const char* const routine : {"potrf", "getrf", "geqrf"}) {
    const fs::path tester = dplasma_tester(given, routine);
    if (!is_program(tester))
      throw UsageError("--dplasma: " + tester.string() + " is not a program");
  }
  return given;
}

std::string mkl_library(const std::string& given) {
  const std::vector<std::string> usual{"libmkl_rt.so", "libmkl_rt.so.3", "libmkl_rt.so.2"};
  for (const std::string& library : given.empty() ? usual : std::vector{given}) {
    try {
      require_mkl(library);
      return library;
    } catch (const std::runtime_error& error) {
      if (!given.empty()) throw UsageError(std::string("--mkl: ") + error.what());
    }
  }
  return "";
}

void leave_out(Roster& roster, const std::string& given) {
  std::string names;
  for (const auto* const peers : {&roster.present, &roster.absent}) {
    for (const auto& peer : *peers) {
      const std::string name = peer.first;
      names += " " + name;
      if (strcasecmp(name.c_str(), given.c_str()) != 0) continue;
      roster.absent[name] = "left out by --without";
      roster.present.erase(name);
      return;
    }
  }
  throw UsageError("--without: there is no peer '" + given + "'; there are" + names);
}

}  // namespace

std::filesystem::path drop_in_library() {
  Dl_info library{};
  dladdr(dlsym(RTLD_DEFAULT, "furl_create"), &library);
  return fs::canonical(library.dli_fname).replace_filename("libfurl_scalapack.so");
}

Roster find_peers(const fs::path& self, const PeerOptions& options) {
  Roster roster;
  const auto add = [&](const char* name, const std::string& path, const char* otherwise) {
    if (path.empty()) {
      roster.absent[name] = otherwise;
    } else {
      roster.present[name] = path;
    }
  };
  const char* const not_built = "not found when furl-bench was built";
  roster.present["OpenBLAS"] = self;
  add("ScaLAPACK", if_built(self.parent_path() / "furl-bench-scalapack"), not_built);
  add("OpenMP", if_built(self.parent_path() / "furl-bench-openmp"), not_built);
  add("StarPU", if_built(self.parent_path() / "furl-bench-starpu"), not_built);
  add("oneTBB", if_built(self.parent_path() / "furl-bench-tbb"), not_built);
  add("MKL", mkl_library(options.mkl), "the loader finds no libmkl_rt; see --mkl");
  add("PaRSEC", parsec_program(options.parsec), "see --parsec");
  add("DPLASMA", dplasma_folder(options.dplasma), "see --dplasma");
  for (const std::string& name : options.without) leave_out(roster, name);
  return roster;
}

}  // namespace furl::bench
