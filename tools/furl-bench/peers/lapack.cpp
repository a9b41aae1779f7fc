// Factorisations by a threaded LAPACK: the OpenBLAS that Furl links, or MKL.
#include <cblas.h>
#include <dlfcn.h>
#include <lapacke.h>

#include <stdexcept>

#include <furl/context.hpp>

#include "binding.hpp"
#include "probes.hpp"
#include "problem.hpp"

namespace furl::bench {
namespace {

struct Lapack {
  decltype(&LAPACKE_dpotrf_work) potrf;
  decltype(&LAPACKE_dgetrf_work) getrf;
  decltype(&LAPACKE_dgeqrf_work) geqrf;
};

// Loaded here, since a preload that failed would leave OpenBLAS to run under MKL's name. It stays
// loaded, as its threads do.
Lapack load_mkl(const std::string& library) {
  void* const mkl = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  if (mkl == nullptr) throw std::runtime_error(dlerror());
  const auto find = [&](const std::string& name) {
    if (void* const function = dlsym(mkl, name.c_str())) return function;
    throw std::runtime_error(library + " is not MKL: it has no " + name);
  };
  find("MKL_Get_Version_String");
  return {reinterpret_cast<decltype(Lapack::potrf)>(find("LAPACKE_dpotrf_work")),
          reinterpret_cast<decltype(Lapack::getrf)>(find("LAPACKE_dgetrf_work")),
          reinterpret_cast<decltype(Lapack::geqrf)>(find("LAPACKE_dgeqrf_work"))};
}

// OpenBLAS starts a thread on every processor. It is given the cores that Furl has.
void bind_openblas() {
  std::vector<cpu_set_t> places = places_of_workers();
  openblas_set_num_threads(static_cast<int>(places.size()));
  int thread = 0;
  for (cpu_set_t& place : places) openblas_setaffinity(thread++, sizeof(place), &place);
}

Figures factor(const Lapack& lapack, const std::string& routine, Index n, int repeats) {
  // As one tile, so that it gets the same huge pages as Furl's matrix.
  Context context({.threads = 1, .gpus = 0});
  TiledMatrix<double> matrix(context, {.rows = n, .columns = n, .tile_rows = n});
  Problem problem(routine, matrix);
  const auto order = static_cast<lapack_int>(n);
  double* const a = matrix.tile(0, 0).data;
  std::vector<lapack_int> pivots(n);
  std::vector<double> tau(n);
  double work_size = 0;
  lapack.geqrf(LAPACK_COL_MAJOR, order, order, a, order, tau.data(), &work_size, -1);
  std::vector<double> work(static_cast<std::size_t>(work_size));
  const auto call = [&] {
    if (routine == "potrf") {
      lapack.potrf(LAPACK_COL_MAJOR, 'L', order, a, order);
    } else if (routine == "getrf") {
      lapack.getrf(LAPACK_COL_MAJOR, order, order, a, order, pivots.data());
    } else {
      lapack.geqrf(LAPACK_COL_MAJOR, order, order, a, order, tau.data(), work.data(),
                   static_cast<lapack_int>(work.size()));
    }
  };
  return {{"seconds", problem.solve(repeats, [&] { return seconds_of(call); })}};
}

}  // namespace

void require_mkl(const std::string& library) { load_mkl(library); }

Figures mkl_factor(const std::string& library, const std::string& routine, Index n, int repeats) {
  return factor(load_mkl(library), routine, n, repeats);
}

Figures openblas_factor(const std::string& routine, Index n, int repeats) {
  bind_openblas();
  return factor({LAPACKE_dpotrf_work, LAPACKE_dgetrf_work, LAPACKE_dgeqrf_work}, routine, n,
                repeats);
}

}  // namespace furl::bench
