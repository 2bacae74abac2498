// The little of Windows that teaching programs use: its clocks, and sleeping.
#pragma once

#include <unistd.h>

typedef int BOOL;
typedef unsigned char BYTE;
typedef unsigned DWORD, UINT;
typedef long long LONGLONG;
typedef union { LONGLONG QuadPart; } LARGE_INTEGER;

__GRIDFOLD_HOST BOOL QueryPerformanceFrequency(LARGE_INTEGER *rate) { return rate->QuadPart = CLOCKS_PER_SEC, 1; }
__GRIDFOLD_HOST BOOL QueryPerformanceCounter(LARGE_INTEGER *count) { return count->QuadPart = clock(), 1; }
__GRIDFOLD_HOST DWORD GetTickCount() { return clock() / (CLOCKS_PER_SEC / 1000); }
__GRIDFOLD_HOST void Sleep(DWORD ms) { usleep(1000 * ms); }
