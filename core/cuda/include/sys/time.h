// Like the other clocks in gridfold_libc.h, this one keeps its caller from being inlined.
#include_next <sys/time.h>

__GRIDFOLD_C __attribute__((returns_twice)) int gettimeofday(struct timeval *__restrict, void *__restrict);
