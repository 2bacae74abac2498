// What programs commonly borrow from the helpers of NVIDIA's samples, where those are not beside them.
#pragma once

__GRIDFOLD_HOST const char *_cudaGetErrorEnum(cudaError_t error) { return cudaGetErrorName(error); }
__GRIDFOLD_HOST void __gridfold_require(int status, const char *what, const char *file, int line) {
  if (status) fprintf(stderr, "CUDA error %d at %s:%d: %s\n", status, file, line, what), exit(EXIT_FAILURE);
}
#define checkCudaErrors(call) __gridfold_require(int(call), #call, __FILE__, __LINE__)
#define getLastCudaError(message) __gridfold_require(cudaGetLastError(), message, __FILE__, __LINE__)
#define EXIT_WAIVED 2

__GRIDFOLD_HOST int findCudaDevice(int, const char **) { return 0; }
__GRIDFOLD_HOST int gpuGetMaxGflopsDeviceId() { return 0; }

// A stopwatch adds up the milliseconds between each start and stop.
struct StopWatchInterface { clock_t started; float ms; int sessions; bool running; };
typedef StopWatchInterface **__gridfold_stopwatch;
__GRIDFOLD_HOST float sdkGetTimerValue(__gridfold_stopwatch w) { return (*w)->ms + ((*w)->running ? (clock() - (*w)->started) / 1e3f : 0); }
__GRIDFOLD_HOST float sdkGetAverageTimerValue(__gridfold_stopwatch w) { return (*w)->sessions ? (*w)->ms / (*w)->sessions : 0; }
__GRIDFOLD_HOST bool sdkCreateTimer(__gridfold_stopwatch w) { return *w = new StopWatchInterface(); }
__GRIDFOLD_HOST bool sdkDeleteTimer(__gridfold_stopwatch w) { return delete *w, *w = nullptr, true; }
__GRIDFOLD_HOST bool sdkStartTimer(__gridfold_stopwatch w) { return (*w)->started = clock(), (*w)->running = true; }
__GRIDFOLD_HOST bool sdkStopTimer(__gridfold_stopwatch w) { return **w = {0, sdkGetTimerValue(w), (*w)->sessions + 1, false}, true; }
__GRIDFOLD_HOST bool sdkResetTimer(__gridfold_stopwatch w) { return **w = {(*w)->running ? clock() : 0, 0, 0, (*w)->running}, true; }

// An option is -name or --name=value, in any letter case. This gives what follows its name.
inline const char *__gridfold_option(int argc, const char **argv, const char *name) {
  for (int i = 1; i < argc; i++) {
    const char *word = argv[i] + strspn(argv[i], "-");
    if (strcspn(word, "=") == strlen(name) && !strncasecmp(word, name, strlen(name))) return word + strlen(name);
  }
  return nullptr;
}
inline bool checkCmdLineFlag(int argc, const char **argv, const char *name) { return __gridfold_option(argc, argv, name); }
inline int getCmdLineArgumentInt(int argc, const char **argv, const char *name) {
  const char *rest = __gridfold_option(argc, argv, name);
  return rest && *rest ? atoi(rest + 1) : 0;
}
