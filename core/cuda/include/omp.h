// OpenMP with one thread, which is what a compiler that ignores its pragmas gives. A program that asks for a thread's
// number may share its work out by it, and would do only part of it here, so that function is left out and refused.
#pragma once

__GRIDFOLD_HOST double omp_get_wtime() { return (double)clock() / CLOCKS_PER_SEC; }
__GRIDFOLD_HOST int omp_get_num_threads() { return 1; }
__GRIDFOLD_HOST int omp_get_max_threads() { return 1; }
__GRIDFOLD_HOST int omp_get_num_procs() { return 1; }
