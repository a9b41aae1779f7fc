/* What PaRSEC's programs expect to have been included and defined. */
#pragma once

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#if !defined(FURL_NO_MPI) && __has_include(<mpi.h>)
#define PARSEC_HAVE_MPI 1
#define DISTRIBUTED 1
#include <mpi.h>
#else
/* Datatypes differ with MPI, so a program must not link with the other kind of library. */
#define parsec_init parsec_init_without_mpi
#endif

#define PARSEC_VERSION_MAJOR 4
#define PARSEC_VERSION_MINOR 0
#define PARSEC_HAVE_COMPLEX_H 1
#define PARSEC_HAVE_GETOPT_H 1
#define PARSEC_HAVE_GETOPT_LONG 1
#define PARSEC_HAVE_LIMITS_H 1
#define PARSEC_HAVE_STDARG_H 1
#define PARSEC_HAVE_STDDEF_H 1
#define PARSEC_HAVE_STRING_H 1
#define PARSEC_HAVE_UNISTD_H 1
#define PARSEC_DECLSPEC

#ifdef __cplusplus
#define BEGIN_C_DECLS extern "C" {
#define END_C_DECLS }
#else
#define BEGIN_C_DECLS
#define END_C_DECLS
#endif

enum {
  PARSEC_SUCCESS = 0,
  PARSEC_ERROR = -1,
  PARSEC_ERR_OUT_OF_RESOURCE = -2,
  PARSEC_ERR_NOT_FOUND = -3,
  PARSEC_ERR_BAD_PARAM = -4,
  PARSEC_ERR_EXISTS = -5,
  PARSEC_ERR_NOT_IMPLEMENTED = -6,
  PARSEC_ERR_NOT_SUPPORTED = -7,
  PARSEC_ERR_VALUE_OUT_OF_BOUNDS = -8,
  PARSEC_ERR_TRUNCATE = -9,
  PARSEC_ERR_DEVICE = -10
};
