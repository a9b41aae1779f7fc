#include <cmath>
#include <complex>
#include <limits>
#include <random>

#include "self-tests/support.hpp"

namespace {

constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
constexpr auto upper = CUBLAS_FILL_MODE_UPPER;
constexpr auto plain = CUBLAS_OP_N;
constexpr double one = 1;
constexpr double zero = 0;

using Complex = std::complex<double>;

template <typename T>
struct Routines;

#define ROUTINES(Type, CudaType, letter, rank_k_name, data_type)             \
  template <>                                                                \
  struct Routines<Type> {                                                    \
    using Cuda = CudaType;                                                   \
    static constexpr auto gemm = cublas##letter##gemm;                       \
    static constexpr auto herk = cublas##letter##rank_k_name;                \
    static constexpr auto trsm = cublas##letter##trsm;                       \
    static constexpr auto axpy = cublas##letter##axpy;                       \
    static constexpr auto scal = cublas##letter##scal;                       \
    static constexpr auto potrf = cusolverDn##letter##potrf;                 \
    static constexpr auto potrf_size = cusolverDn##letter##potrf_bufferSize; \
    static constexpr auto type = data_type;                                  \
  }

ROUTINES(float, float, S, syrk, CUDA_R_32F);
ROUTINES(double, double, D, syrk, CUDA_R_64F);
ROUTINES(std::complex<float>, cuComplex, C, herk, CUDA_C_32F);
ROUTINES(Complex, cuDoubleComplex, Z, herk, CUDA_C_64F);

template <typename T>
auto* cuda(T* pointer) {
  return reinterpret_cast<typename Routines<T>::Cuda*>(pointer);
}

/// Lower triangular and well conditioned, with a real diagonal.
template <typename T>
std::vector<T> random_factor(std::size_t n) {
  std::minstd_rand random(1);
  std::uniform_real_distribution<float> small(-0.02F, 0.02F);
  std::vector<T> factor(n * n);
  for (std::size_t j = 0; j < n; ++j) {
    factor[j + j * n] = 1 + small(random);
    for (std::size_t i = j + 1; i < n; ++i) {
      factor[i + j * n] = small(random);
      if constexpr (!std::is_floating_point_v<T>) factor[i + j * n].imag(small(random));
    }
  }
  return factor;
}

/// Written so that a NaN counts as wrong.
template <typename T, typename Expected>
int wrong_in_triangle(const std::vector<T>& a, int n, cublasFillMode_t uplo, Expected expected) {
  const double limit = 100 * std::numeric_limits<decltype(std::abs(a[0]))>::epsilon();
  int wrong = 0;
  for (int j = 0; j < n; ++j) {
    for (int i = j; i < n; ++i) {
      const Complex found = uplo == lower ? a[i + j * n] : std::conj(Complex(a[j + i * n]));
      if (!(std::abs(found - Complex(expected(i, j))) < limit)) ++wrong;
    }
  }
  return wrong;
}

int info_of_potrf(Gpu& gpu, const std::vector<double>& two_by_two) {
  double* workspace = gpu.upload(std::vector<double>(64));
  int* info = gpu.device_array<int>(1);
  OK(cusolverDnDpotrf(gpu.new_solver(nullptr), lower, 2, gpu.upload(two_by_two), 2, workspace, 64,
                      info));
  CHECK(std::isnan(Gpu::download(workspace, 1)[0]));
  return Gpu::download(info, 1)[0];
}

}  // namespace

TEMPLATE_TEST_CASE("the routines build a product, factor it and solve with it", "", float, double,
                   std::complex<float>, Complex) {
  using R = Routines<TestType>;
  Gpu gpu;
  constexpr int n = 150;
  constexpr int size = n * n;
  const auto uplo = GENERATE(lower, upper);
  const auto factor = random_factor<TestType>(n);
  auto* l = gpu.upload(factor);
  auto* a = gpu.device_array<TestType>(size);
  auto* b = gpu.device_array<TestType>(size);
  auto* info = gpu.device_array<int>(1);
  cudaStream_t stream = gpu.new_stream();
  cublasHandle_t blas = gpu.new_blas(stream);
  cusolverDnHandle_t solver = gpu.new_solver(stream);
  alignas(16) TestType unit = 1;
  alignas(16) TestType none = 0;
  const auto real_one = std::real(unit);
  const auto real_zero = std::real(none);

  OK(R::herk(blas, uplo, plain, n, n, &real_one, cuda(l), n, &real_zero, cuda(a), n));
  CHECK(std::isnan(std::real(Gpu::download(a, size)[uplo == lower ? n : 1])));
  if (GENERATE(true, false)) {
    int lwork = 0;
    OK(R::potrf_size(solver, uplo, n, cuda(a), n, &lwork));
    OK(R::potrf(solver, uplo, n, cuda(a), n, cuda(b), lwork, info));
  } else {
    cusolverDnParams_t params = nullptr;
    std::size_t device_bytes = 0;
    std::size_t host_bytes = 0;
    OK(cusolverDnCreateParams(&params));
    OK(cusolverDnXpotrf_bufferSize(solver, params, uplo, n, R::type, a, n, R::type, &device_bytes,
                                   &host_bytes));
    std::vector<char> on_host(host_bytes);
    OK(cusolverDnXpotrf(solver, params, uplo, n, R::type, a, n, R::type, b, device_bytes,
                        on_host.data(), host_bytes, info));
    OK(cusolverDnDestroyParams(params));
  }
  CHECK(Gpu::download(info, 1)[0] == 0);
  CHECK(wrong_in_triangle(Gpu::download(a, size), n, uplo,
                          [&](int i, int j) { return factor[i + j * n]; }) == 0);

  // B = L L^H, then B = B L^-H = L, then B = 3 B + L.
  alignas(16) TestType three = 3;
  OK(R::gemm(blas, plain, CUBLAS_OP_C, n, n, n, cuda(&unit), cuda(l), n, cuda(l), n, cuda(&none),
             cuda(b), n));
  OK(R::trsm(blas, CUBLAS_SIDE_RIGHT, uplo, uplo == lower ? CUBLAS_OP_C : plain,
             CUBLAS_DIAG_NON_UNIT, n, n, cuda(&unit), cuda(a), n, cuda(b), n));
  OK(R::scal(blas, size, cuda(&three), cuda(b), 1));
  three = 0;
  OK(R::axpy(blas, size, cuda(&unit), cuda(l), 1, cuda(b), 1));
  CHECK(wrong_in_triangle(Gpu::download(b, size), n, lower,
                          [&](int i, int j) { return 4.0 * Complex(factor[i + j * n]); }) == 0);
}

TEST_CASE_METHOD(Gpu, "potrf reports a bad pivot on the device and says nothing of a NaN") {
  CHECK(info_of_potrf(*this, {0, 0, 0, 1}) == 1);
  CHECK(info_of_potrf(*this, {1, 2, 2, 1}) == 2);
  CHECK(info_of_potrf(*this, {NAN, 0, 0, 1}) == 0);
}

TEST_CASE_METHOD(Gpu, "potrf needs its workspace and a devInfo on the device") {
  double* a = device_array(100);
  cusolverDnHandle_t solver = new_solver(nullptr);
  int info = 0;
  CHECK(cusolverDnDpotrf(solver, lower, 2, a, 2, a + 4, 0, device_array<int>(1)) ==
        CUSOLVER_STATUS_INVALID_VALUE);
  check_violation("is not in device memory",
                  [&] { cusolverDnDpotrf(solver, lower, 2, a, 2, a + 4, 64, &info); });
}

TEST_CASE_METHOD(Gpu, "a routine checks its sizes and operands and handle") {
  cublasHandle_t blas = new_blas(nullptr);
  double* a = device_array(16);
  double* c = device_array(16);
  const auto gemm = [&](int m, const double* alpha, double* result, int ldc) {
    return cublasDgemm(blas, plain, plain, m, 4, 4, alpha, a, 4, a, 4, &zero, result, ldc);
  };
  OK(gemm(4, &one, c, 4));
  OK(gemm(0, &one, nullptr, 1));
  CHECK(gemm(-1, &one, c, 4) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(gemm(4, &one, c, 3) == CUBLAS_STATUS_INVALID_VALUE);
  check_violation("leaves the allocation", [&] { gemm(4, &one, c, 5); });
  check_violation("is not in device memory", [&] { gemm(4, &one, pinned_array(16), 4); });
  check_violation("needs alpha in host memory", [&] { gemm(4, a, c, 4); });
  check_violation("writes C, which overlaps A", [&] { gemm(4, &one, a, 4); });
  check_violation("a handle that was destroyed", [&] {
    cublasDestroy(blas);
    gemm(4, &one, c, 4);
  });
  OK(cudaSetDevice(1));
  double* elsewhere = device_array(16);
  check_violation("while device 1 is current", [&] { gemm(4, &one, c, 4); });
  check_violation("gives a stream of device 1", [&] { cublasSetStream(blas, new_stream()); });
  OK(cudaSetDevice(0));
  check_violation("is on device 1", [&] { gemm(4, &one, elsewhere, 4); });
}

TEST_CASE_METHOD(Gpu, "a cuBLAS workspace is aligned and private and lost with the stream") {
  double* workspace = device_array(1024);
  double* x = device_array(2);
  cublasHandle_t first = new_blas(new_stream());
  cublasHandle_t second = new_blas(new_stream());
  CHECK(cublasSetWorkspace(first, workspace + 1, 4096) == CUBLAS_STATUS_INVALID_VALUE);
  OK(cublasSetWorkspace(first, workspace, 8192));
  OK(cublasSetWorkspace(second, workspace, 8192));
  OK(cublasDscal(first, 1, &one, x, 1));
  CHECK(control.totals().blas_calls_without_workspace == 0);
  check_violation("writes the workspace", [&] { cublasDscal(second, 1, &one, x + 1, 1); });
  OK(cublasSetStream(second, new_stream()));
  OK(cublasDscal(second, 1, &one, x + 1, 1));
  CHECK(control.totals().blas_calls_without_workspace == 1);
}

TEST_CASE_METHOD(Gpu, "the two triangles of a matrix do not race") {
  double* a = device_array(16);
  double* b = device_array(16);
  double* c = device_array(16);
  OK(cublasDsyrk(new_blas(new_stream()), upper, plain, 4, 4, &one, a, 4, &zero, c, 4));
  const auto solve = [&](cublasDiagType_t diag) {
    return cublasDtrsm(new_blas(new_stream()), CUBLAS_SIDE_LEFT, lower, plain, diag, 4, 4, &one, c,
                       4, b, 4);
  };
  check_violation("race", [&] { solve(CUBLAS_DIAG_NON_UNIT); });
  OK(solve(CUBLAS_DIAG_UNIT));
}

TEST_CASE_METHOD(Gpu, "a complex update takes only its own kind of transpose") {
  cublasHandle_t blas = new_blas(nullptr);
  auto* a = device_array<cuDoubleComplex>(4);
  auto* c = device_array<cuDoubleComplex>(4);
  const cuDoubleComplex unit{1, 0};
  for (const cublasOperation_t op : {CUBLAS_OP_T, CUBLAS_OP_C}) {
    const auto taken_if = [&](cublasOperation_t own) {
      return op == own ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
    };
    CHECK(cublasZsyrk(blas, lower, op, 2, 2, &unit, a, 2, &unit, c, 2) == taken_if(CUBLAS_OP_T));
    CHECK(cublasZher2k(blas, lower, op, 2, 2, &unit, a, 2, a, 2, &one, c, 2) ==
          taken_if(CUBLAS_OP_C));
  }
}

TEST_CASE_METHOD(Gpu, "trmm writes to a third matrix or exactly over the second") {
  cublasHandle_t blas = new_blas(nullptr);
  const double* a = upload(std::vector<double>{2, 3, NAN, 4});
  double* b = upload(std::vector<double>{1, 1, 0, 0});
  const auto trmm = [&](double* c) {
    return cublasDtrmm(blas, CUBLAS_SIDE_LEFT, lower, plain, CUBLAS_DIAG_NON_UNIT, 2, 1, &one, a, 2,
                       b, 2, c, 2);
  };
  OK(trmm(b + 2));
  CHECK(download(b, 4) == std::vector<double>{1, 1, 2, 7});
  OK(trmm(b));
  CHECK(download(b, 4) == std::vector<double>{2, 7, 2, 7});
  check_violation("writes C, which overlaps B", [&] { trmm(b + 1); });
}
