// Preloaded, it makes a program seem to have the serial build of OpenBLAS.
extern "C" int openblas_get_parallel() { return 0; }
