// Records when and where each block of a CUDA kernel ran, as a CSV file that Gridfold opens.
//
//   __global__ void scale(float *values) {
//     GRIDFOLD_BLOCK();                            // first in the kernel, before any return
//     ...
//   }
//
//   gridfold::Recording recording("trace.csv");    // before the launches; writes the file as its scope ends
//
// Needs C++11 and nothing to link. Compile with -DGRIDFOLD_DISABLE to leave it all out. MIT licence.
#pragma once

#ifdef GRIDFOLD_DISABLE

#define GRIDFOLD_BLOCK() ((void)0)
namespace gridfold {
struct Recording {
  template <class Path> explicit Recording(const Path &, unsigned = 0) {}
  bool finish() { return true; }
};
} // namespace gridfold

#else

#include <cuda_runtime.h>

#include <cstdio>
#include <map>
#include <string>
#include <vector>

#define GRIDFOLD_BLOCK() const ::gridfold::detail::BlockClock gridfoldBlockClock(__func__, sizeof(__func__) - 1)

namespace gridfold {
namespace detail {

using u64 = unsigned long long;

struct alignas(16) Record {
  u64 start, end, gridId, block;
  const char *name; // in device memory
  unsigned gridX, gridY, gridZ;
  unsigned short threadsX, threadsY, threadsZ, sm, nameLength;
};

struct Log {
  Record *records; // null while nothing is recording
  unsigned *claimed;
  unsigned capacity;
};

// Each source file has its own copy of the log's address, and lists a function that sets it.
using Attach = cudaError_t (*)(const Log &);
inline std::vector<Attach> &sourceFiles() {
  static std::vector<Attach> files;
  return files;
}

namespace {

__constant__ Log activeLog;

cudaError_t attach(const Log &log) { return cudaMemcpyToSymbol(activeLog, &log, sizeof log); }
const struct Listing {
  Listing() { sourceFiles().push_back(attach); }
} listing;

// Threads count themselves out as they leave the kernel, by whatever return, and the last writes the record.
// A barrier at the end would instead pair up with the kernel's own barriers after an early return.
class BlockClock {
public:
  __device__ __forceinline__ BlockClock(const char *name, unsigned nameLength) : name(name), nameLength(nameLength) {
    if (!activeLog.records) return;
    if (thread() == 0) {
      shared().start = now();
      shared().running = blockDim.x * blockDim.y * blockDim.z;
      // The result is first needed as the thread ends, so the block does not wait for it.
      slot = atomicInc(activeLog.claimed, ~0u);
    }
    __syncthreads();
  }

  __device__ __forceinline__ ~BlockClock() {
    if (!activeLog.records) return;
    if (thread() == 0) {
      shared().slot = slot;
      __threadfence_block();
    }
    const unsigned leaving = __activemask(), count = __popc(leaving);
    if (thread() % 32 == __ffs(leaving) - 1u && atomicSub(&shared().running, count) == count) write(now());
  }

  BlockClock(const BlockClock &) = delete;

private:
  struct Shared {
    u64 start;
    unsigned running, slot;
  };

  static __device__ __forceinline__ Shared &shared() {
    __shared__ Shared state;
    return state;
  }

  static __device__ __forceinline__ unsigned thread() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  }

  static __device__ __forceinline__ u64 now() {
    u64 ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns)::"memory");
    return ns;
  }

  __device__ __forceinline__ void write(u64 end) const {
    __threadfence_block();
    if (shared().slot >= activeLog.capacity) return;
    Record record;
    unsigned sm;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    asm volatile("mov.u64 %0, %%gridid;" : "=l"(record.gridId));
    record.start = shared().start, record.end = end, record.sm = sm;
    record.block = blockIdx.x + gridDim.x * (blockIdx.y + u64(gridDim.y) * blockIdx.z);
    record.name = name, record.nameLength = nameLength;
    record.gridX = gridDim.x, record.gridY = gridDim.y, record.gridZ = gridDim.z;
    record.threadsX = blockDim.x, record.threadsY = blockDim.y, record.threadsZ = blockDim.z;
    activeLog.records[shared().slot] = record;
  }

  const char *name;
  unsigned nameLength, slot = 0;
};

} // namespace
} // namespace detail

// Records every marked kernel on the current device, from its construction to finish() or the end of its scope.
// Only one may exist at a time. Failures are printed on standard error and never stop the program.
class Recording {
public:
  // `capacity` is the most blocks kept, over all launches; each takes 64 bytes of device memory.
  explicit Recording(const std::string &path, unsigned capacity = 1u << 21) : path(path), log{nullptr, nullptr, capacity} {
    const size_t bytes = sizeof(detail::Record) * capacity;
    active = ok(cudaDeviceSynchronize()) && ok(cudaMalloc(&log.records, bytes)) &&
             ok(cudaMalloc(&log.claimed, sizeof(unsigned))) && ok(cudaMemset(log.records, 0, bytes)) &&
             ok(cudaMemset(log.claimed, 0, sizeof(unsigned))) && attach(log);
  }

  ~Recording() { finish(); }
  Recording(const Recording &) = delete;
  Recording &operator=(const Recording &) = delete;

  // Waits for the device and writes the file. Call it yourself before cudaDeviceReset() or exit().
  bool finish() {
    if (!log.records) return written;
    std::vector<detail::Record> records;
    written = active && ok(cudaDeviceSynchronize()) && fetch(records) && write(records);
    attach(detail::Log{});
    cudaFree(log.records);
    cudaFree(log.claimed);
    log = detail::Log{};
    return written;
  }

private:
  bool fail(const char *cause) const {
    std::fprintf(stderr, "gridfold: cannot record %s: %s\n", path.c_str(), cause);
    return false;
  }

  bool ok(cudaError_t status) const { return status == cudaSuccess || fail(cudaGetErrorString(status)); }

  bool attach(const detail::Log &to) const {
    for (detail::Attach set : detail::sourceFiles())
      if (!ok(set(to))) return false;
    return ok(cudaDeviceSynchronize());
  }

  bool fetch(std::vector<detail::Record> &records) const {
    unsigned claimed;
    if (!ok(cudaMemcpy(&claimed, log.claimed, sizeof claimed, cudaMemcpyDeviceToHost))) return false;
    if (claimed == 0) return fail("no kernel with GRIDFOLD_BLOCK() ran");
    if (claimed > log.capacity)
      std::fprintf(stderr, "gridfold: %s holds only the first %u of %u blocks; pass a larger capacity\n", path.c_str(),
                   log.capacity, claimed);
    records.resize(claimed < log.capacity ? claimed : log.capacity);
    return ok(cudaMemcpy(records.data(), log.records, records.size() * sizeof records[0], cudaMemcpyDeviceToHost));
  }

  std::string nameOf(const detail::Record &record) const {
    std::string name(record.nameLength, ' ');
    return ok(cudaMemcpy(&name[0], record.name, name.size(), cudaMemcpyDeviceToHost)) ? name : "kernel";
  }

  // Records lie in the order that their blocks started. A replayed CUDA graph may repeat a %gridid, so a launch
  // is forgotten once all its blocks have been seen.
  bool write(const std::vector<detail::Record> &records) const {
    struct Launch {
      unsigned id;
      detail::u64 blocksLeft;
      std::string name;
    };
    std::map<detail::u64, Launch> running;
    unsigned launches = 0;
    std::FILE *file = std::fopen(path.c_str(), "w");
    if (!file) return fail("the file cannot be created");
    std::fputs("launch,kernel,block,sm,start_ns,end_ns,grid_x,grid_y,grid_z,threads_x,threads_y,threads_z\n", file);
    for (const detail::Record &r : records) {
      if (!r.name) continue; // a thread left by the exit instruction, and so was never counted out
      Launch &launch = running[r.gridId];
      if (launch.blocksLeft == 0) launch = Launch{launches++, detail::u64(r.gridX) * r.gridY * r.gridZ, nameOf(r)};
      launch.blocksLeft--;
      std::fprintf(file, "%u,%s,%llu,%d,%llu,%llu,%u,%u,%u,%d,%d,%d\n", launch.id, launch.name.c_str(), r.block, r.sm,
                   r.start, r.end, r.gridX, r.gridY, r.gridZ, r.threadsX, r.threadsY, r.threadsZ);
    }
    const bool complete = !std::ferror(file);
    return (std::fclose(file) == 0 && complete) || fail("the file cannot be written");
  }

  std::string path;
  detail::Log log;
  bool active = false, written = false;
};

} // namespace gridfold

#endif
