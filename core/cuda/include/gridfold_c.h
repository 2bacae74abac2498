// Comes before every C file, as gridfold_base.h comes before C++.
#define __GRIDFOLD_HOST static inline __attribute__((always_inline, nodebug))

#include <gridfold_library_begin.h>

#include <gridfold_libc.h>

typedef long double __long_double;

// printf learns its arguments' types from macros here, where C++ has the templates of gridfold_libc.h.
struct __gridfold_value { long long bits; int byteLength, isReal; };
#define __GRIDFOLD_VALUE(T, ...) \
  __GRIDFOLD_HOST __attribute__((overloadable)) struct __gridfold_value __gridfold_value_of(T x) { return (struct __gridfold_value){__VA_ARGS__}; }
#define __GRIDFOLD_INTEGERS(T) __GRIDFOLD_VALUE(T, x, sizeof x, 0) __GRIDFOLD_VALUE(unsigned T, x, sizeof x, 0)
#define __GRIDFOLD_REAL(T) __GRIDFOLD_VALUE(T, (union { double real; long long bits; }){x}.bits, 8, 1)
__GRIDFOLD_INTEGERS(int) __GRIDFOLD_INTEGERS(long) __GRIDFOLD_INTEGERS(long long)
__GRIDFOLD_REAL(float) __GRIDFOLD_REAL(double)
__GRIDFOLD_VALUE(long double, (union __gridfold_quad){x}.bits >> 64, (union __gridfold_quad){x}.bits >> 32, 2)
__GRIDFOLD_VALUE(const volatile void *, (uintptr_t)x, 4, 0)

#include <gridfold_library_end.h>

// A macro cannot call itself, so each scan of the list takes one more argument: 64 in all.
#define __GRIDFOLD_BRACKETS ()
#define __GRIDFOLD_AGAIN() __GRIDFOLD_VALUES
#define __GRIDFOLD_VALUES(x, ...) __gridfold_value_of(x), __VA_OPT__(__GRIDFOLD_AGAIN __GRIDFOLD_BRACKETS(__VA_ARGS__))
#define __GRIDFOLD_SCAN(...) __VA_ARGS__
#define __GRIDFOLD_SCAN_8(...) __GRIDFOLD_SCAN(__GRIDFOLD_SCAN(__GRIDFOLD_SCAN(__GRIDFOLD_SCAN(__GRIDFOLD_SCAN(__GRIDFOLD_SCAN(__GRIDFOLD_SCAN(__VA_ARGS__)))))))
#define __GRIDFOLD_SCAN_32(...) __GRIDFOLD_SCAN_8(__GRIDFOLD_SCAN_8(__GRIDFOLD_SCAN_8(__GRIDFOLD_SCAN_8(__VA_ARGS__))))
#define __GRIDFOLD_SCAN_64(...) __GRIDFOLD_SCAN_32(__GRIDFOLD_SCAN_32(__VA_ARGS__))
#define __GRIDFOLD_FIRST(...) __VA_ARGS__ __VA_OPT__(,)
#define __GRIDFOLD_PRINT(print, first, text, ...) ({                                                                       \
    struct __gridfold_value __values[] = {__VA_OPT__(__GRIDFOLD_SCAN_64(__GRIDFOLD_VALUES(__VA_ARGS__)))};                 \
    const struct __gridfold_call *__call = __gridfold_repack(text, __values, sizeof __values / sizeof *__values);         \
    (print)(__GRIDFOLD_FIRST first __call->format, __call->list);                                                          \
  })
#define printf(...) __GRIDFOLD_PRINT(vprintf, (), __VA_ARGS__)
#define fprintf(file, ...) __GRIDFOLD_PRINT(vfprintf, (file), __VA_ARGS__)
#define sprintf(text, ...) __GRIDFOLD_PRINT(vsprintf, (text), __VA_ARGS__)
#define snprintf(text, size, ...) __GRIDFOLD_PRINT(vsnprintf, (text, size), __VA_ARGS__)
