// Linked into a program that is run with --native, where the linker's --wrap puts it between the program and CUDA's
// runtime. The environment says what it does, and with none of these set it only passes each call on.
//
//   RECORDER_LOG=FILE      Times each launch and copy by itself, and writes a line of JSON for it (see log.ts).
//   RECORDER_REPEAT=ID     Times only that launch, many times from the same memory, in turn with its stamped copies
//                          (see ptx.ts). Their stamps go to FILE.bars and FILE.stages, and the program ends there.
//   RECORDER_SWAP=FORM     Runs that stamped copy in place of every kernel, to show that stamps change no result.
//   RECORDER_FOLDERS=LINES Where to seek a file that the program reads, and its own empty working folder lacks.
#include <cuda.h>
#include <cuda_runtime.h>
#include <cxxabi.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <sstream>
#include <string>
#include <vector>

#if CUDART_VERSION < 12040
#error Gridfold needs CUDA 12.4 or later.
#endif

#define QUOTED(name) #name
// The driver's library is not linked, since a toolkit may lack its stub. cuda.h renames some functions by macros.
#define DRIVER(name) \
  ([] { static auto found = (decltype(&name))dlsym(dlopen("libcuda.so.1", RTLD_LAZY), QUOTED(name)); return found; }())

namespace {

const char *const LOG = getenv("RECORDER_LOG"), *const REPEAT = getenv("RECORDER_REPEAT"), *const SWAP = getenv("RECORDER_SWAP");

// An idle card takes about this long to reach its full clocks. The samples are the last of those taken meanwhile.
const double WARM_SECONDS = 0.6, MOST_SECONDS = 3;
const size_t FEWEST_SAMPLES = 5, MOST_SAMPLES = 31;
const long long HOLD_CYCLES = 60000;

using Call = std::function<cudaError_t()>;

struct State {
  std::mutex lock;
  std::map<void *, size_t> allocations;
  std::map<const void *, size_t> variables;
  std::map<std::string, long> launches;
  long commands = 0;
  FILE *log = LOG ? fopen(LOG, "w") : nullptr;
};

// Never destroyed, since a program's own statics may call CUDA as they are made and destroyed.
State &state() {
  static State &made = *new State;
  return made;
}

// Holds the lock, and lets this file's own calls of the runtime through.
thread_local bool inside = false;
struct Inside {
  std::lock_guard<std::mutex> held{state().lock};
  Inside() { inside = true; }
  ~Inside() { inside = false; }
};

double seconds() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

template <class... Values> void write(const char *format, Values... values) {
  fprintf(state().log, format, values...);
  fputc('\n', state().log);
  fflush(state().log);
}

[[noreturn]] void stop(const char *reason) {
  write(R"({"kind":"stop","reason":"%s"})", reason);
  _exit(0);
}

// nvidia-smi may list a card that CUDA cannot use.
const bool USABLE = !LOG || [] {
  int version = 0;
  const auto init = DRIVER(cuInit);
  const bool found = init && !init(0) && !DRIVER(cuDriverGetVersion)(&version);
  if (found && version / 1000 >= CUDART_VERSION / 1000) return true;
  write(R"({"kind":"unusable","reason":"%s"})", found ? "its driver is older than this nvcc needs" : "its driver offers CUDA no device");
  _exit(0);
}();

__global__ void hold() {
  for (long long start = clock64(); clock64() - start < HOLD_CYCLES;) {}
}

__global__ void empty() {}

__global__ void compare(const char *a, const char *b, size_t bytes, int *differ) {
  for (size_t at = blockIdx.x * blockDim.x + threadIdx.x; at < bytes; at += gridDim.x * blockDim.x)
    if (a[at] != b[at]) *differ = 1;
}

// The stream is held while the work is queued, so that the host's time does not count. Negative where the work failed.
double timeNs(cudaStream_t stream, const std::function<bool()> &enqueue) {
  cudaEvent_t start, end;
  float ms;
  cudaEventCreate(&start), cudaEventCreate(&end);
  hold<<<1, 1, 0, stream>>>();
  cudaEventRecord(start, stream);
  const bool done = enqueue() && !cudaEventRecord(end, stream) && !cudaEventSynchronize(end) && !cudaEventElapsedTime(&ms, start, end);
  cudaEventDestroy(start), cudaEventDestroy(end);
  return done ? ms * 1e6 : -1;
}

struct Launch {
  CUfunction function;
  CUlaunchConfig config;
  void **args;

  bool enqueue() const { return !DRIVER(cuLaunchKernelEx)(&config, function, args, nullptr); }
  double time() const { return timeNs(config.hStream, [&] { return enqueue(); }); }
  size_t blocks() const { return size_t(config.gridDimX) * config.gridDimY * config.gridDimZ; }

  const char *symbol() const {
    const char *name = "";
    DRIVER(cuFuncGetName)(&name, function);
    return name;
  }

  int attribute(CUfunction_attribute which) const {
    int value = 0;
    DRIVER(cuFuncGetAttribute)(&value, which, function);
    return value;
  }

  int blocksPerMultiprocessor() const {
    int count = 0;
    const int threads = config.blockDimX * config.blockDimY * config.blockDimZ;
    DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&count, function, threads, config.sharedMemBytes);
    return count;
  }

  // The same launch of a stamped copy, which writes to `stamps`. Its function is null where there is no such copy.
  Launch stamped(const std::string &form, void *stamps) const {
    Launch copy{nullptr, config, args};
    CUmodule module;
    CUdeviceptr pointer;
    if (DRIVER(cuFuncGetModule)(&module, function) || DRIVER(cuModuleGetGlobal)(&pointer, nullptr, module, "gridfold_stamps") ||
        DRIVER(cuModuleGetFunction)(&copy.function, module, (symbol() + ("_gridfold_" + form)).c_str()))
      return copy;
    cudaMemcpyAsync((void *)pointer, &stamps, sizeof stamps, cudaMemcpyHostToDevice, config.hStream);
    for (auto which : {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT})
      DRIVER(cuFuncSetAttribute)(copy.function, which, attribute(which));
    return copy;
  }
};

// Copies of the memory that a launch changes, from before it ran.
class Snapshot {
  struct Part { void *address, *copy; size_t bytes; };
  std::vector<Part> parts;

  void add(void *address, size_t bytes) {
    parts.push_back({address, nullptr, bytes});
    if (cudaMalloc(&parts.back().copy, bytes) || cudaMemcpy(parts.back().copy, address, bytes, cudaMemcpyDefault))
      stop("the card has no room for a copy of the program's memory");
  }

public:
  explicit Snapshot(const Launch &launch) {
    for (auto [address, bytes] : state().allocations) add(address, bytes);
    void *address;
    for (auto [symbol, bytes] : state().variables)
      if (!cudaGetSymbolAddress(&address, symbol)) add(address, bytes);
    std::vector<int> changed(parts.size() + 1);
    int *flags;
    cudaMalloc(&flags, changed.size() * sizeof(int)), cudaMemset(flags, 0, changed.size() * sizeof(int));
    cudaDeviceSynchronize();
    if (launch.time() < 0) stop("it failed");
    for (size_t at = 0; at < parts.size(); at++)
      compare<<<1024, 256>>>((char *)parts[at].address, (char *)parts[at].copy, parts[at].bytes, flags + at);
    cudaMemcpy(changed.data(), flags, changed.size() * sizeof(int), cudaMemcpyDeviceToHost);
    // Restoring the rest too would only push the launch's inputs out of the cache.
    for (size_t at = 0; at < parts.size(); at++) parts[at].bytes *= changed[at];
  }

  double time(const Launch &launch) const {
    for (const Part &part : parts)
      if (part.bytes) cudaMemcpyAsync(part.address, part.copy, part.bytes, cudaMemcpyDefault, launch.config.hStream);
    const double ns = launch.time();
    if (ns < 0) stop("it failed when it was run again");
    return ns;
  }
};

void sample(const char *form, double ns) { write(R"({"kind":"sample","form":"%s","ns":%.0f})", form, ns); }

[[noreturn]] void repeat(const Launch &plain) {
  struct Form { std::string name; size_t bytes; Launch launch; std::vector<double> samples; };
  cudaDeviceSynchronize();
  const Snapshot memory(plain);
  void *stamps;
  if (cudaMalloc(&stamps, GRIDFOLD_MOST_BLOCKS * GRIDFOLD_BAR_BYTES)) stop("the card has no room for the stamps");
  std::vector<Form> forms{{"plain", 0, plain}};
  for (Form form : {Form{"bars", plain.blocks() * GRIDFOLD_BAR_BYTES}, Form{"stages", GRIDFOLD_STAGES_BYTES}})
    if (plain.blocks() <= GRIDFOLD_MOST_BLOCKS && (form.launch = plain.stamped(form.name, stamps)).function) forms.push_back(form);

  const double start = seconds();
  do {
    for (Form &form : forms) form.samples.push_back(memory.time(form.launch));
  } while (seconds() - start < (forms[0].samples.size() < FEWEST_SAMPLES ? MOST_SECONDS : WARM_SECONDS));

  for (size_t run = 0; run < FEWEST_SAMPLES; run++) {
    double submitted;
    const cudaStream_t stream = plain.config.hStream;
    const double ns = timeNs(stream, [&] { return submitted = seconds(), empty<<<1, 1, 0, stream>>>(), submitted = seconds() - submitted, true; });
    sample("empty", ns), sample("submit", submitted * 1e9);
  }
  for (auto &[name, bytes, launch, samples] : forms) {
    samples.erase(samples.begin(), samples.end() - std::min(samples.size(), MOST_SAMPLES));
    for (double ns : samples) sample(name.c_str(), ns);
    if (!bytes) continue;
    // Of a few more runs, the stamps of the one nearest the median are kept.
    std::sort(samples.begin(), samples.end());
    std::vector<char> kept(bytes);
    double nearest = INFINITY;
    for (size_t run = 0; run < std::min(samples.size(), FEWEST_SAMPLES); run++) {
      cudaMemsetAsync(stamps, 0, bytes, launch.config.hStream);
      const double distance = std::abs(memory.time(launch) - samples[samples.size() / 2]);
      if (distance < nearest) nearest = distance, cudaMemcpy(kept.data(), stamps, bytes, cudaMemcpyDeviceToHost);
    }
    FILE *file = fopen((LOG + ("." + name)).c_str(), "wb");
    fwrite(kept.data(), 1, bytes, file), fclose(file);
  }
  _exit(0);
}

void countCommand() {
  if (state().commands++ == GRIDFOLD_MOST_COMMANDS) stop("it has too many launches and copies");
  if (state().commands > 1) return;
  int device;
  cudaDeviceProp card;
  if (!cudaGetDevice(&device) && !cudaGetDeviceProperties(&card, device))
    write(R"({"kind":"device","name":"%s","multiprocessors":%d,"threadsPerMultiprocessor":%d})", card.name,
          card.multiProcessorCount, card.maxThreadsPerMultiProcessor);
}

// A launch is known by its kernel, its shape and how many such came before, since a program that warms up for a time
// launches more in one run than in another.
std::string idOf(const Launch &launch) {
  std::string id = launch.symbol();
  const CUlaunchConfig &c = launch.config;
  for (unsigned size : {c.gridDimX, c.gridDimY, c.gridDimZ, c.blockDimX, c.blockDimY, c.blockDimZ, c.sharedMemBytes})
    id += ' ' + std::to_string(size);
  return id + ' ' + std::to_string(state().launches[id]++);
}

// Asked before the launch, since the driver answers nothing once a kernel has faulted.
struct KernelFacts {
  std::string symbol;
  int registers, blocksPerMultiprocessor;
};

void describe(const CUlaunchConfig &c, const KernelFacts &kernel, const std::string &id, double ns) {
  char *readable = abi::__cxa_demangle(kernel.symbol.c_str(), nullptr, nullptr, nullptr);
  std::string name = readable ? readable : kernel.symbol;
  free(readable);
  std::replace(name.begin(), name.end(), '"', '\'');
  write(R"({"kind":"launch","id":"%s","symbol":"%s","name":"%s","blocks":[%u,%u,%u],"threads":[%u,%u,%u],"ns":%.0f,"registers":%d,"blocksPerMultiprocessor":%d})",
        id.c_str(), kernel.symbol.c_str(), name.c_str(), c.gridDimX, c.gridDimY, c.gridDimZ, c.blockDimX, c.blockDimY, c.blockDimZ, ns,
        kernel.registers, kernel.blocksPerMultiprocessor);
}

// Work that is captured into a graph does not run now.
bool isWatched(cudaStream_t stream) {
  cudaStreamCaptureStatus capture;
  return (LOG || SWAP) && !inside && !cudaStreamIsCapturing(stream, &capture) && capture == cudaStreamCaptureStatusNone;
}

// `kernel` is a host function's address, or with `isHandle` a cudaKernel_t.
cudaError_t onLaunch(const void *kernel, bool isHandle, const cudaLaunchConfig_t &c, void **args, const Call &real) {
  if (!isWatched(c.stream)) return real();
  const Inside guard;
  Launch launch{nullptr, {c.gridDim.x, c.gridDim.y, c.gridDim.z, c.blockDim.x, c.blockDim.y, c.blockDim.z,
                          unsigned(c.dynamicSmemBytes), c.stream, (CUlaunchAttribute *)c.attrs, c.numAttrs}, args};
  CUcontext context;
  if (DRIVER(cuCtxGetCurrent)(&context) || !context) cudaFree(nullptr); // which makes one
  if (isHandle) DRIVER(cuKernelGetFunction)(&launch.function, (CUkernel)kernel);
  else cudaGetFuncBySymbol(&launch.function, kernel);
  if (!launch.function) return real();

  if (SWAP) {
    static void *stamps;
    if (!stamps) cudaMalloc(&stamps, GRIDFOLD_MOST_BLOCKS * GRIDFOLD_BAR_BYTES);
    static std::map<CUfunction, CUfunction> copies;
    CUfunction &copy = copies[launch.function];
    for (const char *form : {SWAP, "bars"})
      if (!copy) copy = launch.stamped(form, stamps).function;
    launch.function = copy;
    if (copy && launch.blocks() <= GRIDFOLD_MOST_BLOCKS && launch.enqueue()) return cudaSuccess;
    // A launch that fails unstamped too has nothing to stamp.
    const cudaError_t status = real();
    if (!status) write(R"({"kind":"stop","reason":"a launch had no stamps"})");
    return status;
  }
  const std::string id = idOf(launch);
  if (REPEAT && id == REPEAT) repeat(launch);
  if (REPEAT) return real();
  countCommand();
  const KernelFacts facts{launch.symbol(), launch.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS), launch.blocksPerMultiprocessor()};
  cudaError_t status;
  cudaDeviceSynchronize();
  const double ns = timeNs(c.stream, [&] { return !(status = real()); });
  if (!status) describe(launch.config, facts, id, ns);
  return status;
}

cudaError_t onCopy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream, const Call &real) {
  if (REPEAT || SWAP || !isWatched(stream)) return real();
  const Inside guard;
  const auto onHost = [](const void *address) {
    cudaPointerAttributes memory;
    return address && !cudaPointerGetAttributes(&memory, address) && memory.type <= cudaMemoryTypeHost;
  };
  if (kind == cudaMemcpyHostToHost || (onHost(to) && onHost(from))) return real();
  countCommand();
  cudaDeviceSynchronize();
  const double start = seconds();
  const cudaError_t status = real();
  cudaStreamSynchronize(stream);
  const double ns = (seconds() - start) * 1e9;
  if (!status) write(R"({"kind":"%s","bytes":%zu,"ns":%.0f})", onHost(from) ? "write" : onHost(to) ? "read" : "copy", bytes, ns);
  return status;
}

// No bytes means that the memory was freed.
cudaError_t onMemory(cudaError_t status, void *const *address, size_t bytes) {
  if (!REPEAT || inside || status) return status;
  const Inside guard;
  if (bytes) state().allocations[*address] = bytes;
  else state().allocations.erase(*address);
  return status;
}

cudaLaunchAttribute cooperative() {
  cudaLaunchAttribute attribute{cudaLaunchAttributeCooperative};
  attribute.val.cooperative = 1;
  return attribute;
}

// The program writes in a folder that is thrown away, so that three runs, one of them cut short, harm none of the user's files.
std::string toRead(const char *path) {
  const char *lines = getenv("RECORDER_FOLDERS");
  if (!lines || path[0] == '/' || !faccessat(AT_FDCWD, path, F_OK, 0)) return path;
  std::istringstream folders(lines);
  for (std::string folder; getline(folders, folder);)
    if (!faccessat(AT_FDCWD, (folder += '/' + std::string(path)).c_str(), F_OK, 0)) return folder;
  return path;
}

} // namespace

// These take the place of the C library's, for C++'s streams too.
#define READING(Result, name, First, Second, reads)                                   \
  Result own_##name(const char *, First, Second) __asm__(#name);                      \
  Result own_##name(const char *path, First a, Second b) {                            \
    const auto next = (Result(*)(const char *, First, Second))dlsym(RTLD_NEXT, #name); \
    return next(path && (reads) ? toRead(path).c_str() : path, a, b);                 \
  }
READING(FILE *, fopen, const char *, int, a[0] == 'r' && !strchr(a, '+'))
READING(FILE *, fopen64, const char *, int, a[0] == 'r' && !strchr(a, '+'))
READING(FILE *, freopen, const char *, FILE *, a[0] == 'r' && !strchr(a, '+'))
READING(int, open, int, unsigned, (a & O_ACCMODE) == O_RDONLY)
READING(int, access, int, int, !(a & W_OK))
READING(int, stat, void *, int, true)

// The build wraps each function that is named here. Some are only in later runtimes, so all are weak.
#define WRAP(name, parameters, arguments, body)                          \
  extern "C" __attribute__((weak)) cudaError_t __real_##name parameters; \
  extern "C" cudaError_t __wrap_##name parameters {                      \
    const auto real = [&] { return __real_##name arguments; };           \
    return body;                                                         \
  }
#define LAUNCH (const void *kernel, dim3 blocks, dim3 threads, void **args, size_t shared, cudaStream_t stream)
#define LAUNCHED (kernel, blocks, threads, args, shared, stream)
using Kind = cudaMemcpyKind;
using Stream = cudaStream_t;
static cudaLaunchAttribute together = cooperative();

WRAP(__cudaLaunchKernel, LAUNCH, LAUNCHED, onLaunch(kernel, true, {blocks, threads, shared, stream}, args, real))
WRAP(cudaLaunchKernel, LAUNCH, LAUNCHED, onLaunch(kernel, false, {blocks, threads, shared, stream}, args, real))
WRAP(cudaLaunchCooperativeKernel, LAUNCH, LAUNCHED, onLaunch(kernel, false, {blocks, threads, shared, stream, &together, 1}, args, real))
WRAP(cudaLaunchKernelExC, (const cudaLaunchConfig_t *c, const void *kernel, void **args), (c, kernel, args), onLaunch(kernel, false, *c, args, real))

WRAP(cudaMemcpy, (void *to, const void *from, size_t n, Kind k), (to, from, n, k), onCopy(to, from, n, k, 0, real))
WRAP(cudaMemcpyAsync, (void *to, const void *from, size_t n, Kind k, Stream s), (to, from, n, k, s), onCopy(to, from, n, k, s, real))
WRAP(cudaMemcpy2D, (void *to, size_t p, const void *from, size_t q, size_t w, size_t h, Kind k), (to, p, from, q, w, h, k), onCopy(to, from, w * h, k, 0, real))
WRAP(cudaMemcpyToSymbol, (const void *to, const void *from, size_t n, size_t at, Kind k), (to, from, n, at, k), onCopy(nullptr, from, n, k, 0, real))
WRAP(cudaMemcpyFromSymbol, (void *to, const void *from, size_t n, size_t at, Kind k), (to, from, n, at, k), onCopy(to, nullptr, n, k, 0, real))

WRAP(cudaMalloc, (void **p, size_t n), (p, n), onMemory(real(), p, n))
WRAP(cudaMallocHost, (void **p, size_t n), (p, n), onMemory(real(), p, n))
WRAP(cudaMallocAsync, (void **p, size_t n, Stream s), (p, n, s), onMemory(real(), p, n))
WRAP(cudaMallocManaged, (void **p, size_t n, unsigned flags), (p, n, flags), onMemory(real(), p, n))
WRAP(cudaHostAlloc, (void **p, size_t n, unsigned flags), (p, n, flags), onMemory(real(), p, n))
WRAP(cudaMallocPitch, (void **p, size_t *pitch, size_t w, size_t h), (p, pitch, w, h), [&](cudaError_t status) { return onMemory(status, p, *pitch * h); }(real()))
WRAP(cudaFree, (void *p), (p), onMemory(real(), &p, 0))
WRAP(cudaFreeHost, (void *p), (p), onMemory(real(), &p, 0))
WRAP(cudaFreeAsync, (void *p, Stream s), (p, s), onMemory(real(), &p, 0))
WRAP(cudaDeviceReset, (), (), (state().allocations.clear(), real()))
WRAP(__cudaRegisterVar, (void **module, char *host, char *device, const char *name, int outside, size_t n, int constant, int global),
     (module, host, device, name, outside, n, constant, global), (constant || (state().variables[host] = n), real()))

// With --rand msvc, the program gets the numbers that it gets on WebGPU.
#ifdef GRIDFOLD_MSVC_RAND
static unsigned randState = 1;
extern "C" void srand(unsigned seed) noexcept { randState = seed; }
extern "C" int rand() noexcept { return (randState = randState * 214013 + 2531011) >> 16 & 0x7fff; }
#endif
