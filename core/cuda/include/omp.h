// OpenMP with one thread, which is what a compiler that ignores its pragmas gives.
#pragma once

__GRIDFOLD_HOST double omp_get_wtime() { return (double)clock() / CLOCKS_PER_SEC; }
__GRIDFOLD_HOST int omp_get_thread_num() { return 0; }
__GRIDFOLD_HOST int omp_get_num_threads() { return 1; }
__GRIDFOLD_HOST int omp_get_max_threads() { return 1; }
__GRIDFOLD_HOST int omp_get_num_procs() { return 1; }
