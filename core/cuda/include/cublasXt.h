// cuBLASXt's handle, and its product of matrices that may lie in the host's memory.
#pragma once

#include <cublas_v2.h>

typedef cublasHandle_t cublasXtHandle_t;
#define cublasXtCreate cublasCreate
#define cublasXtDestroy cublasDestroy
__GRIDFOLD_BLAS cublasXtSetBlockDim(cublasXtHandle_t, int) { return CUBLAS_STATUS_SUCCESS; }
__GRIDFOLD_BLAS cublasXtDeviceSelect(cublasXtHandle_t, int count, const int *devices) {
  return count == 1 && *devices == 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

#ifdef __CUDACC__
template <class Float = float>
cublasStatus_t cublasXtSgemm(cublasXtHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, const float *alpha,
                             const float *A, int lda, const float *B, int ldb, const float *beta, float *C, int ldc) {
  int rowsA = opA ? k : m, rowsB = opB ? n : k;
  float *a = nullptr, *b = nullptr, *c = nullptr;
  cublasStatus_t status = cudaMalloc(&a, 4ll * m * k) || cudaMalloc(&b, 4ll * k * n) || cudaMalloc(&c, 4ll * m * n) ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_SUCCESS;
  if (!status) status = cublasSetMatrix(rowsA, opA ? m : k, 4, A, lda, a, rowsA);
  if (!status) status = cublasSetMatrix(rowsB, opB ? k : n, 4, B, ldb, b, rowsB);
  if (!status && *beta != 0) status = cublasSetMatrix(m, n, 4, C, ldc, c, m);
  if (!status) status = cublasSgemm<Float>(handle, opA, opB, m, n, k, alpha, a, rowsA, b, rowsB, beta, c, m);
  if (!status) status = cublasGetMatrix(m, n, 4, c, m, C, ldc);
  return cudaFree(a), cudaFree(b), cudaFree(c), status;
}
#endif
