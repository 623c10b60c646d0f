// Calls functions on marked buffers and prints which bytes each call changed.
//
//   OBSERVE(strncpy, marked(16), text("abc"), 8);
//   OBSERVE(dscal_, REF(int, 2), REF(double, 3), ARRAY(double, 1, 2),
//           REF(int, 1));
//
// Only memory from `marked`, `holding`, `text`, `REF` and `ARRAY` is watched.
// Each call gives a line: `observed NAME INDIRECT ARGUMENT...`. INDIRECT is 1
// if watched memory changed that no argument points into. An ARGUMENT is
// `INTEGER,LENGTH,START,END`: the integer that it holds or points to and its
// length as a string, both before the call, and the range of changed bytes,
// counted from its address.

#ifndef PARLENS_TESTS_OBSERVED_HARNESS_H
#define PARLENS_TESTS_OBSERVED_HARNESS_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each block has a margin on both sides, so that an overrun counts as its own.
enum { MARK = 0xA5, MARGIN = 64, MAX_BLOCKS = 1 << 14, MAX_ARGUMENTS = 32 };

struct block {
  size_t start, size;
};

struct argument {
  long long integer;
  size_t length, offset;
  const struct block *block;
};

static _Alignas(MARGIN) unsigned char arena[1 << 23], snapshot[sizeof arena];
static struct block blocks[MAX_BLOCKS];
static struct argument arguments[MAX_ARGUMENTS];
static size_t arena_used, block_count, argument_count;

// A watched buffer that is filled with MARK.
static inline void *marked(size_t size) {
  size_t span = (size + MARGIN - 1) / MARGIN * MARGIN + 2 * MARGIN;
  if (arena_used + span > sizeof arena || block_count == MAX_BLOCKS) {
    fputs("the harness is out of watched memory\n", stderr);
    exit(1);
  }
  memset(arena + arena_used, MARK, span);
  blocks[block_count] = (struct block){arena_used + MARGIN, size};
  arena_used += span;
  return arena + blocks[block_count++].start;
}

// A watched copy.
static inline void *holding(const void *bytes, size_t size) {
  return memcpy(marked(size), bytes, size);
}

static inline char *text(const char *string) {
  return holding(string, strlen(string) + 1);
}

#define ARRAY(type, ...)                                                       \
  ((type *)holding((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})))
#define REF(type, value) ARRAY(type, value)

static inline void note(size_t position, int is_pointer, long long value) {
  struct argument argument = {.integer = is_pointer ? 0 : value};
  size_t offset = (uintptr_t)value - (uintptr_t)arena;
  for (size_t i = 0; is_pointer && i < block_count; i++) {
    if (offset - blocks[i].start > blocks[i].size)
      continue;
    size_t rest = blocks[i].start + blocks[i].size - offset;
    const unsigned char *bytes = arena + offset, *end = memchr(bytes, 0, rest);
    int narrow;
    memcpy(&narrow, bytes, sizeof narrow);
    argument = (struct argument){narrow, end ? (size_t)(end - bytes) : rest,
                                 offset, &blocks[i]};
    if (rest == sizeof argument.integer)
      memcpy(&argument.integer, bytes, rest);
  }
  arguments[position] = argument;
  if (position >= argument_count)
    argument_count = position + 1;
}

static inline void report(const char *name) {
  long long starts[MAX_ARGUMENTS] = {0}, ends[MAX_ARGUMENTS] = {0};
  int is_indirect = 0;
  for (const struct block *block = blocks; block < blocks + block_count;
       block++) {
    size_t start = block->start - MARGIN;
    size_t end = block->start + block->size + MARGIN;
    if (memcmp(arena + start, snapshot + start, end - start) == 0)
      continue;
    while (arena[start] == snapshot[start])
      start++;
    while (arena[end - 1] == snapshot[end - 1])
      end--;
    size_t i = 0;
    while (i < argument_count && arguments[i].block != block)
      i++;
    if (i == argument_count) {
      is_indirect = 1;
    } else {
      starts[i] = (long long)(start - arguments[i].offset);
      ends[i] = (long long)(end - arguments[i].offset);
    }
  }
  printf("\nobserved %s %d", name, is_indirect);
  for (size_t i = 0; i < argument_count; i++)
    printf(" %lld,%zu,%lld,%lld", arguments[i].integer, arguments[i].length,
           starts[i], ends[i]);
  printf("\n");
  argument_count = 0;
}

// BIND evaluates each argument once, into a variable, and PASS lists these
// variables. The rescans bound the number of arguments.
#define RESCAN(...) RESCAN8(RESCAN8(RESCAN8(RESCAN8(__VA_ARGS__))))
#define RESCAN8(...) RESCAN2(RESCAN2(RESCAN2(RESCAN2(__VA_ARGS__))))
#define RESCAN2(...) RESCAN1(RESCAN1(__VA_ARGS__))
#define RESCAN1(...) __VA_ARGS__
#define LATER ()
#define BIND_AGAIN() BIND
#define BIND(position, name, value, ...)                                       \
  __auto_type name = (value);                                                  \
  note(position, __builtin_classify_type(name) == 5, (long long)name);         \
  __VA_OPT__(BIND_AGAIN LATER(position + 1, name##_, __VA_ARGS__))
#define PASS_AGAIN() PASS
#define PASS(name, value, ...)                                                 \
  name __VA_OPT__(, PASS_AGAIN LATER(name##_, __VA_ARGS__))

#define OBSERVE(function, ...)                                                 \
  do {                                                                         \
    RESCAN(BIND(0, bound_, __VA_ARGS__))                                       \
    memcpy(snapshot, arena, arena_used);                                       \
    (void)(function)(RESCAN(PASS(bound_, __VA_ARGS__)));                       \
    report(#function);                                                         \
  } while (0)

#endif
