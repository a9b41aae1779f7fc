/* Solves a system through <furl/la/c.h>, from C, on any number of ranks. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <furl/la/c.h>

enum { order = 50, tile = 8 };

static double a[order * order];
static double b[order];
static int rows[order]; /* Of this rank. */
static int count;

static double entry(int i, int j) { return 1.0 / (1 + i + j) + (i == j); }

/* The solution is 0, 1, 2 and so on. */
static void fill(void) {
  for (int i = 0; i < count; ++i) {
    b[i] = 0;
    for (int j = 0; j < order; ++j) {
      a[i + j * order] = entry(rows[i], j);
      b[i] += entry(rows[i], j) * j;
    }
  }
}

static int is_wrong(const char* name, int64_t info) {
  int wrong = info != 0;
  for (int i = 0; i < count; ++i) wrong |= !(fabs(b[i] - rows[i]) < 1e-11);
  if (wrong) printf("%s is wrong, with info %d: %s\n", name, (int)info, furl_error());
  fill();
  return wrong;
}

int main(void) {
  furl_context* const context = furl_create();
  const int ranks = furl_ranks(context);
  for (int i = 0; i < order; ++i) {
    if (i / tile % ranks == furl_rank(context)) rows[count++] = i;
  }
  const furl_matrix matrix = {a, order, order, order, tile, ranks, 1, 'd'};
  const furl_matrix side = {b, order, 1, order, tile, ranks, 1, 'd'};
  int64_t pivots[order];
  fill();
  int faults = is_wrong("posv", furl_posv(context, 'u', &matrix, &side));
  faults += is_wrong("gesv", furl_gesv(context, &matrix, pivots, &side));
  faults += is_wrong("gels", furl_gels(context, 'N', &matrix, &side));
  faults += furl_potrf(context, 'L', &matrix) != 0;
  faults += is_wrong("potrs", furl_potrs(context, 'L', &matrix, &side));
  faults += furl_getrf(context, &matrix, pivots) != 0;
  faults += is_wrong("getrs", furl_getrs(context, 'T', &matrix, pivots, &side));

  /* One rank's mistake is every rank's error. */
  faults += furl_potrf(context, furl_rank(context) == 0 ? '?' : 'L', &matrix) != -1;
  faults += strstr(furl_error(), "uplo must be") == NULL;
  if (furl_rank(context) == 0) a[1 + order] = -1;
  faults += furl_potrf(context, 'L', &matrix) != 2;
  furl_destroy(context);
  return faults;
}
