// The C library that nvcc's own header brings in, made to behave as it does on 64-bit Linux.
#pragma once

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>

#undef CLOCKS_PER_SEC
#define CLOCKS_PER_SEC ((clock_t)1000000)

// Every other clock of Linux is the one monotonic clock here.
#undef CLOCK_PROCESS_CPUTIME_ID
#undef CLOCK_THREAD_CPUTIME_ID
#define CLOCK_PROCESS_CPUTIME_ID CLOCK_MONOTONIC
#define CLOCK_THREAD_CPUTIME_ID CLOCK_MONOTONIC
#define CLOCK_MONOTONIC_RAW CLOCK_MONOTONIC

// Helper headers name these, which the C library here lacks. No thread can be started, so they are never called.
extern "C" int pthread_cancel(pthread_t);
extern "C" __attribute__((noreturn)) void pthread_exit(void *);

// Gives a format whose %ld and %zu take 64 bits.
extern "C" const char *__gridfold_widen(const char *format);

#ifndef __CUDA_ARCH__

extern "C" {
int __gridfold_is_microsofts_rand();
clock_t __gridfold_clock();
time_t __gridfold_time();
void *__gridfold_sbrk(intptr_t);
[[noreturn]] __attribute__((nomerge)) void __gridfold_abort();
[[noreturn]] void __gridfold_thread();

// A function that calls one that "returns twice" is never inlined. So where a helper reads the clock, the line that
// called the helper is still on the stack.
__attribute__((returns_twice)) int clock_gettime(clockid_t, struct timespec *);
__attribute__((returns_twice, noinline)) clock_t clock() { return __gridfold_clock(); }

// malloc gives null for 2 GiB or more, and never asks sbrk, which would tell the user why.
void *__real_malloc(size_t), *__real_calloc(size_t, size_t);
__attribute__((nodebug)) void *__wrap_malloc(size_t bytes) { return bytes > INT_MAX ? __gridfold_sbrk(bytes) : __real_malloc(bytes); }
__attribute__((nodebug)) void *__wrap_calloc(size_t count, size_t size) {
  unsigned long long bytes = 1ull * count * size;
  return bytes > INT_MAX ? __gridfold_sbrk(bytes > UINT_MAX ? UINT_MAX : bytes) : __real_calloc(count, size);
}

// Microsoft's rand() keeps bits 16 to 30 of a linear congruential generator. In glibc's, r[i] = r[i - 31] + r[i - 3],
// less its lowest bit; the first 31 come from the seed, and 310 are thrown away. It is kept a function of its own
// because WebAssembly engines optimise only functions that are called again, which main is not.
static struct { unsigned ring[32], at, isMicrosofts, state; } __gridfold_random;
__attribute__((nodebug, noinline)) int rand() {
  auto &r = __gridfold_random;
  if (r.isMicrosofts) return (r.state = r.state * 214013 + 2531011) >> 16 & 0x7fff;
  unsigned at = r.at++;
  return (r.ring[at % 32] = r.ring[(at + 1) % 32] + r.ring[(at + 29) % 32]) >> 1;
}
__attribute__((nodebug)) void srand(unsigned seed) {
  auto &r = __gridfold_random;
  r.isMicrosofts = __gridfold_is_microsofts_rand(), r.state = seed;
  if (r.isMicrosofts) return;
  r.ring[0] = seed ? seed : 1;
  for (int i = 1; i < 31; i++) r.ring[i] = (16807ll * int(r.ring[i - 1]) % INT_MAX + INT_MAX) % INT_MAX;
  for (r.at = 31; r.at < 34; r.at++) r.ring[r.at % 32] = r.ring[r.at - 31];
  while (r.at < 344) rand();
}

// The linker takes these, like those above, in place of the C library's own.
__attribute__((nodebug)) long random() { return rand(); }
__attribute__((nodebug)) void srandom(unsigned seed) { srand(seed); }
__attribute__((nodebug)) time_t time(time_t *now) { return now ? *now = __gridfold_time() : __gridfold_time(); }
__attribute__((nodebug)) void *sbrk(intptr_t bytes) { return __gridfold_sbrk(bytes); }
__attribute__((nodebug)) void abort() { __gridfold_abort(); }
__attribute__((nodebug)) int pthread_create(pthread_t *__restrict, const pthread_attr_t *__restrict, void *(*)(void *), void *__restrict) {
  __gridfold_thread();
}
}

__attribute__((constructor(101))) static void __gridfold_start() {
  // What was printed before a crash must not be left in a buffer.
  setvbuf(stdout, nullptr, _IONBF, 0);
  srand(1);
}

// On x64 each argument of printf has a register of its own, so "%ld" of a long long or "%d" of a clock_t works. Here
// they are packed, and one wrong size would shift all the rest. These overloads know the real types, and have the
// runtime make a format and a list that agree.
struct __gridfold_value {
  union {
    long long integer;
    double real;
  };
  int byteLength, isReal;

  template <class T> __GRIDFOLD_HOST __gridfold_value(T x) : byteLength(sizeof x > 4 ? 8 : 4), isReal(__is_floating_point(T)) {
    if constexpr (__is_floating_point(T)) real = x, byteLength = 8;
    else integer = (long long)x;
  }
};

struct __gridfold_call {
  const char *format;
  __builtin_va_list list;
};
extern "C" const __gridfold_call *__gridfold_repack(const char *format, const __gridfold_value *, int count);

template <bool> struct __gridfold_printable {};
template <> struct __gridfold_printable<true> { typedef int type; };

#define __GRIDFOLD_PRINTF(name, parameters, ...)                                                            \
  template <class... T>                                                                                     \
  __GRIDFOLD_HOST typename __gridfold_printable<(sizeof...(T) && ... && __is_scalar(T))>::type name parameters { \
    const __gridfold_value list[] = {values...};                                                            \
    const __gridfold_call *call = __gridfold_repack(format, list, sizeof...(T));                            \
    return v##name(__VA_ARGS__ __VA_OPT__(, ) call->format, call->list);                                    \
  }

__GRIDFOLD_PRINTF(printf, (const char *format, T... values))
__GRIDFOLD_PRINTF(fprintf, (FILE *file, const char *format, T... values), file)
__GRIDFOLD_PRINTF(sprintf, (char *text, const char *format, T... values), text)
__GRIDFOLD_PRINTF(asprintf, (char **text, const char *format, T... values), text)
__GRIDFOLD_PRINTF(dprintf, (int file, const char *format, T... values), file)
__GRIDFOLD_PRINTF(snprintf, (char *text, size_t size, const char *format, T... values), text, size)

#endif
