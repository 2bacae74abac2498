// What the main that Gridfold makes for a call is written with. Every name has a prefix, since the user's macros hold.
#ifdef __GRIDFOLD_HOST
#ifdef __CUDA_ARCH__
#define GRIDFOLD_IMPORT(name)
#else
#define GRIDFOLD_IMPORT(name) __attribute__((import_module("call"), import_name(#name)))
#endif
GRIDFOLD_IMPORT(take) void gridfold_take(void *, size_t);
GRIDFOLD_IMPORT(give) void gridfold_give(const void *, size_t);
// Inlined into main, the user's lines would be taken for those that follow the call.
#define GRIDFOLD_MAIN __attribute__((optnone, noinline))
// Gridfold reports a refused launch itself, with its line and its cause.
#define GRIDFOLD_LAUNCH_ERROR cudaSuccess
#else
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static void gridfold_take(void *gridfold_to, size_t gridfold_bytes) {
  static FILE *gridfold_file = fopen("gridfold-call.in", "rb");
  if (gridfold_file && fread(gridfold_to, 1, gridfold_bytes, gridfold_file) == gridfold_bytes) return;
  fputs("gridfold-call.in could not be read.\n", stderr);
  exit(1);
}
static void gridfold_give(const void *gridfold_from, size_t gridfold_bytes) {
  static FILE *gridfold_file = fopen("gridfold-call.out", "wb");
  if (gridfold_file && fwrite(gridfold_from, 1, gridfold_bytes, gridfold_file) == gridfold_bytes) return;
  fputs("gridfold-call.out could not be written.\n", stderr);
  exit(1);
}
#define GRIDFOLD_MAIN
#define GRIDFOLD_LAUNCH_ERROR cudaGetLastError()
#endif

inline void gridfold_must(cudaError_t gridfold_error) {
  if (gridfold_error == cudaSuccess) return;
  fprintf(stderr, "The call failed: %s\n", cudaGetErrorString(gridfold_error));
  exit(1);
}

// A value of a function's parameter by its position, whose type need not then be spelt.
template <class GridfoldType> struct gridfold_plain { typedef GridfoldType gridfold_type; };
template <class GridfoldType> struct gridfold_plain<GridfoldType &> : gridfold_plain<GridfoldType> {};
template <class GridfoldType> struct gridfold_plain<const GridfoldType> : gridfold_plain<GridfoldType> {};
template <int gridfold_at, class GridfoldResult, class GridfoldFirst, class... GridfoldRest>
auto gridfold_blank(GridfoldResult (*)(GridfoldFirst, GridfoldRest...)) {
  if constexpr (gridfold_at == 0) return typename gridfold_plain<GridfoldFirst>::gridfold_type{};
  else return gridfold_blank<gridfold_at - 1>((void (*)(GridfoldRest...))0);
}

inline int64_t gridfold_word() {
  int64_t gridfold_value;
  gridfold_take(&gridfold_value, 8);
  return gridfold_value;
}
inline void gridfold_word(int64_t gridfold_value) { gridfold_give(&gridfold_value, 8); }

inline dim3 gridfold_shape() { return dim3{(unsigned)gridfold_word(), (unsigned)gridfold_word(), (unsigned)gridfold_word()}; }

enum gridfold_memory { gridfold_device, gridfold_host, gridfold_managed };

struct gridfold_buffer {
  gridfold_memory gridfold_kind;
  size_t gridfold_bytes;
  void *gridfold_at;

  // Takes a length and the bytes.
  static gridfold_buffer gridfold_next(gridfold_memory gridfold_kind) {
    size_t gridfold_bytes = gridfold_word();
    void *gridfold_at, *gridfold_copy;
    if (gridfold_kind == gridfold_managed) gridfold_must(cudaMallocManaged(&gridfold_copy, gridfold_bytes));
    else gridfold_copy = malloc(gridfold_bytes);
    gridfold_take(gridfold_copy, gridfold_bytes);
    if (gridfold_kind != gridfold_device) return {gridfold_kind, gridfold_bytes, gridfold_copy};
    gridfold_must(cudaMalloc(&gridfold_at, gridfold_bytes));
    gridfold_must(cudaMemcpy(gridfold_at, gridfold_copy, gridfold_bytes, cudaMemcpyHostToDevice));
    free(gridfold_copy);
    return {gridfold_kind, gridfold_bytes, gridfold_at};
  }

  // Gives its address, and then its bytes where they may have changed.
  void gridfold_report(bool gridfold_writable) const {
    gridfold_word(gridfold_kind == gridfold_host ? 0 : (uintptr_t)gridfold_at);
    if (!gridfold_writable || gridfold_bytes == 0) return;
    if (gridfold_kind != gridfold_device) return gridfold_give(gridfold_at, gridfold_bytes);
    void *gridfold_copy = malloc(gridfold_bytes);
    gridfold_must(cudaMemcpy(gridfold_copy, gridfold_at, gridfold_bytes, cudaMemcpyDeviceToHost));
    gridfold_give(gridfold_copy, gridfold_bytes);
    free(gridfold_copy);
  }
};

#ifdef GRIDFOLD_TENSORS
// A tensor goes either way as its type, the number of its dimensions, their sizes, and then as a buffer.
inline at::Tensor gridfold_tensor() {
  auto gridfold_options = at::TensorOptions().dtype((at::ScalarType)gridfold_word()).device(at::kCUDA);
  std::vector<int64_t> gridfold_sizes(gridfold_word());
  for (auto &gridfold_size : gridfold_sizes) gridfold_size = gridfold_word();
  return at::from_blob(gridfold_buffer::gridfold_next(gridfold_device).gridfold_at, gridfold_sizes, gridfold_options);
}
inline void gridfold_tensor(const at::Tensor &gridfold_any) {
  if (!gridfold_any.defined()) return gridfold_word(-1);
  at::Tensor gridfold_dense = gridfold_any.contiguous();
  gridfold_word((int)gridfold_dense.scalar_type());
  gridfold_word(gridfold_dense.dim());
  for (int64_t gridfold_size : gridfold_dense.sizes()) gridfold_word(gridfold_size);
  gridfold_memory gridfold_kind = gridfold_dense.is_cuda() ? gridfold_device : gridfold_host;
  gridfold_buffer{gridfold_kind, (size_t)gridfold_dense.nbytes(), gridfold_dense.data_ptr()}.gridfold_report(true);
}
#endif
