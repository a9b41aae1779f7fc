// ScaLAPACK has no header.
#pragma once

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void Cblacs_get(int context, int what, int* value);
void Cblacs_gridinit(int* context, const char* order, int rows, int columns);
void pdpotrf_(const char* uplo, const int* n, double* a, const int* ia, const int* ja,
              const int* descriptor, int* info);
void pdgetrf_(const int* m, const int* n, double* a, const int* ia, const int* ja,
              const int* descriptor, int* pivots, int* info);
void pdgeqrf_(const int* m, const int* n, double* a, const int* ia, const int* ja,
              const int* descriptor, double* tau, double* work, const int* work_size, int* info);
void pdpotrs_(const char* uplo, const int* n, const int* count, const double* a, const int* ia,
              const int* ja, const int* desc_a, double* b, const int* ib, const int* jb,
              const int* desc_b, int* info);
void pdgetrs_(const char* trans, const int* n, const int* count, const double* a, const int* ia,
              const int* ja, const int* desc_a, int* pivots, double* b, const int* ib,
              const int* jb, const int* desc_b, int* info);
void pdormqr_(const char* side, const char* trans, const int* m, const int* n, const int* k,
              double* a, const int* ia, const int* ja, const int* desc_a, const double* tau,
              double* c, const int* ic, const int* jc, const int* desc_c, double* work,
              const int* work_size, int* info);
void pdtrsv_(const char* uplo, const char* trans, const char* diag, const int* n, const double* a,
             const int* ia, const int* ja, const int* desc_a, double* x, const int* ix,
             const int* jx, const int* desc_x, const int* step);
}
// NOLINTEND(readability-identifier-naming)
