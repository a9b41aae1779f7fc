/* A program in PaRSEC's style. With an argument it commits that fault, and must then fail. */
#include <choose.h>

#include "halt.h"
#include "mention.h"
#include "quirks.h"
#include "search.h"
#include "shapes.h"
#include "support.h"
#include "travel.h"
#include "trigger.h"

static void set_int(parsec_arena_datatype_t* slot) {
  parsec_arena_datatype_set_type(slot, sizeof(int), PARSEC_ARENA_ALIGNMENT_SSE,
                                 parsec_datatype_int_t);
}

static void test_quirks(parsec_context_t* context, vector_t* v) {
  int counts[3] = {0};
  run(context, &parsec_quirks_new(&v->super, 5, counts)->super);
  CHECK(sum_over_ranks(counts[0]) == 6 && sum_over_ranks(counts[1]) == 2);
  CHECK(sum_over_ranks(counts[2]) == 531 && value_at(v, 0) == 531);
}

static int* tile_at(parsec_matrix_block_cyclic_t* a, int row) {
  return row % all_ranks == this_rank ? (int*)a->mat + row / all_ranks * 16 : NULL;
}

static void test_shapes(parsec_context_t* context, const char* fault) {
  parsec_matrix_block_cyclic_t a;
  make_matrix(&a, PARSEC_MATRIX_INTEGER, 4, 5, 1);
  for (int i = 0; this_rank == 0 && i < 16; ++i) tile_at(&a, 0)[i] = i;
  parsec_arena_datatype_t slots[5];
  const parsec_datatype_t entry = parsec_datatype_int_t;
  parsec_add2arena_tile(&slots[PARSEC_shapes_DEFAULT_ADT_IDX], entry, 4);
  parsec_add2arena_lower(&slots[PARSEC_shapes_LOWER_ADT_IDX], entry, 1, 4);
  parsec_matrix_adt_define_upper(&slots[PARSEC_shapes_UPPER_ADT_IDX], entry,
                                 strcmp(fault, "shape") != 0, 4);
  parsec_matrix_adt_define_rect(&slots[PARSEC_shapes_ROW_ADT_IDX], entry, 1, 4, 4);
  parsec_add2arena_rect(&slots[PARSEC_shapes_COLUMN_ADT_IDX], entry, 4, 1, 4);
  parsec_shapes_taskpool_t* pool =
      parsec_shapes_new(&a.super, &slots[PARSEC_shapes_COLUMN_ADT_IDX]);
  for (int i = 0; i < PARSEC_shapes_ADT_IDX_MAX; ++i) pool->arenas_datatypes[i] = slots[i];
  run(context, &pool->super);
  for (int i = 0; i < 16; ++i) {
    const int cleared = i % 4 >= i / 4 ? i + 100 : 0;
    const int expected[] = {i, 0, cleared, cleared, i % 4 == 1 ? i + 199 : 0};
    for (int row = 0; row < 5; ++row)
      CHECK(!tile_at(&a, row) || tile_at(&a, row)[i] == expected[row]);
  }
  for (int i = 0; i < 5; ++i) parsec_del2arena(&slots[i]);
  free_matrix(&a);
}

static void test_travel(parsec_context_t* context) {
  parsec_matrix_block_cyclic_t a;
  make_matrix(&a, PARSEC_MATRIX_INTEGER, 4, 4, 1);
  for (int row = 0; row < 4; ++row) {
    for (int i = 0; tile_at(&a, row) && i < 16; ++i) tile_at(&a, row)[i] = row == 0 ? i : -1;
  }
  const parsec_datatype_t entry = parsec_datatype_int_t;
  parsec_travel_taskpool_t* pool = parsec_travel_new(&a.super);
  parsec_arena_datatype_t* slots = pool->arenas_datatypes;
  parsec_add2arena_tile(&slots[PARSEC_travel_DEFAULT_ADT_IDX], entry, 4);
  parsec_add2arena_lower(&slots[PARSEC_travel_LOWER_ADT_IDX], entry, 1, 4);
  parsec_datatype_t pair, gaps;
  parsec_type_create_contiguous(2, entry, &pair);
  parsec_type_create_vector(2, 1, 2, entry, &gaps);
  parsec_arena_datatype_set_type(&slots[PARSEC_travel_PAIR_ADT_IDX], 8, 8, pair);
  parsec_arena_datatype_set_type(&slots[PARSEC_travel_ROOMY_ADT_IDX], 8192, 4096, pair);
  parsec_arena_datatype_set_type(&slots[PARSEC_travel_GAPS_ADT_IDX], 12, 8, gaps);
  PARSEC_OBJ_RETAIN(&pool->super);
  run(context, &pool->super);
  for (int i = 0; i < 16; ++i) {
    CHECK(!tile_at(&a, 1) || tile_at(&a, 1)[i] == (i % 4 >= i / 4 ? i : -1));
    CHECK(!tile_at(&a, 3) || tile_at(&a, 3)[i] == (i < 2 ? 7 : -1));
  }
  parsec_del2arena(&slots[PARSEC_travel_DEFAULT_ADT_IDX]);
  parsec_del2arena(&slots[PARSEC_travel_LOWER_ADT_IDX]);
  parsec_type_free(&pair);
  parsec_type_free(&gaps);
  parsec_taskpool_free(&pool->super);
  free_matrix(&a);
}

static void test_endings(parsec_context_t* context, vector_t* v, const char* fault) {
  int ran = 0;
  run(context, &parsec_halt_new(&v->super, all_ranks - 1, &ran)->super);
  CHECK(sum_over_ranks(ran) == 1);
  run(context, &parsec_mention_new(&v->super, strcmp(fault, "add") == 0)->super);
  CHECK(value_at(v, 0) == 1 && value_at(v, 1) == 1);
}

static void test_search(parsec_context_t* context, vector_t* v) {
  int goes_on[21] = {0}, again[4] = {0};
  parsec_search_taskpool_t* pool = parsec_search_new(&v->super, goes_on, again);
  set_int(&pool->arenas_datatypes[PARSEC_search_DEFAULT_ADT_IDX]);
  run(context, &pool->super);
  CHECK(value_at(v, 1) == 21 && sum_over_ranks(again[2]) == 77);
  CHECK(sum_over_ranks(again[3]) == 1 + 2 + 5 * 4);
}

static void test_trigger(parsec_context_t* context, vector_t* v, const char* fault) {
  parsec_trigger_taskpool_t* pool = parsec_trigger_new(&v->super, fault);
  if (strcmp(fault, "slot") != 0) set_int(&pool->arenas_datatypes[PARSEC_trigger_DEFAULT_ADT_IDX]);
  if (strcmp(fault, "size") == 0) {
    parsec_add2arena_tile(&pool->arenas_datatypes[0], parsec_datatype_int_t, 2);
  }
  run(context, &pool->super);
  CHECK(value_at(v, 2) == 15);
}

static int count_call(parsec_taskpool_t* pool, void* calls) {
  *(int*)calls += pool->context != NULL;
  return 0;
}

static void test_composition(parsec_context_t* context, vector_t* v, int skipped) {
  parsec_taskpool_t *parts[3], *whole = NULL;
  int calls = 0;
  for (int i = 0; i < 3; ++i) {
    parts[i] = &parsec_choose_new(&v->super, skipped)->super;
    parsec_taskpool_set_complete_callback(parts[i], count_call, &calls);
    whole = parsec_compose(whole, parts[i]);
  }
  parsec_context_start(context);
  parsec_enqueue(context, whole);
  parsec_taskpool_wait(parts[1]);
  CHECK(calls >= 2);
  parsec_taskpool_wait(whole);
  CHECK(calls == 3 && value_at(v, 0) == 7);
  for (int i = 0; i < 3; ++i) parsec_taskpool_free(parts[i]);
  parsec_taskpool_free(whole);
}

static vector_t* zeroed(vector_t* v) {
  memset(v->values, 0, sizeof v->values);
  return v;
}

int main(int argc, char** argv) {
#ifdef PARSEC_HAVE_MPI
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &this_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &all_ranks);
#endif
  const char* fault = argc > 1 ? argv[1] : "";
  parsec_context_t* context = parsec_init(-1, &argc, &argv);
  CHECK(parsec_context_query(context, PARSEC_CONTEXT_QUERY_NODES) == all_ranks);
  vector_t v;
  make_vector(&v);
  test_trigger(context, &v, fault);
  test_composition(context, zeroed(&v), strcmp(fault, "count") != 0);
  test_shapes(context, fault);
  test_travel(context);
  test_endings(context, zeroed(&v), fault);
  test_quirks(context, zeroed(&v));
  test_search(context, zeroed(&v));
  test_idioms(context);
  test_matrices(context);
  free_vector(&v);
  parsec_fini(&context);
#ifdef PARSEC_HAVE_MPI
  MPI_Finalize();
#endif
  return context == NULL ? 0 : 1;
}
