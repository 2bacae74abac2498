// The C library's assert, but naming the function with its types, as glibc's and so CUDA's does.
#include_next <assert.h>

#undef assert
#undef __gridfold_assert
#define assert(...) __gridfold_assert(#__VA_ARGS__, __VA_ARGS__)
#ifdef NDEBUG
#define __gridfold_assert(...) ((void)0)
#else
#define __gridfold_assert(text, ...) ((__VA_ARGS__) ? (void)0 : __assert_fail(text, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif
