// The C library that nvcc's own header brings in, made to behave as it does on 64-bit Linux. See also gridfold_support.c.
#pragma once

#ifdef __cplusplus
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <string.h>
#define __GRIDFOLD_C extern "C"
#else
#define __GRIDFOLD_C
#endif
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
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
__GRIDFOLD_C int pthread_cancel(pthread_t);
__GRIDFOLD_C __attribute__((noreturn)) void pthread_exit(void *);

// Gives a format whose %ld and %zu take 64 bits.
__GRIDFOLD_C const char *__gridfold_widen(const char *format);

#ifndef __CUDA_ARCH__

// A function that calls one that "returns twice" is never inlined. So where a helper reads the clock, the line that
// called the helper is still on the stack.
__GRIDFOLD_C __attribute__((returns_twice)) int clock_gettime(clockid_t, struct timespec *);
__GRIDFOLD_C __attribute__((returns_twice)) clock_t clock(void);
__GRIDFOLD_C __attribute__((nomerge)) void abort(void);

// A long double's first 96 bits, which hold more than x64's has, go in a value's number and its length.
union __gridfold_quad { long double real; __int128 bits; };
struct __gridfold_value;
struct __gridfold_call {
  const char *format;
  __builtin_va_list list;
};
__GRIDFOLD_C const struct __gridfold_call *__gridfold_repack(const char *format, const struct __gridfold_value *, int count);

#ifdef __cplusplus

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
    if constexpr (__is_same(T, long double)) integer = __gridfold_quad{x}.bits >> 64, byteLength = __gridfold_quad{x}.bits >> 32, isReal = 2;
    else if constexpr (__is_floating_point(T)) real = x, byteLength = 8;
    else integer = (long long)x;
  }
};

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
#endif
