// The ticker of renderer/wgsl/clocks.ts in CUDA, where each block can read %globaltimer as well. Ticks become
// time as in renderer/engine/clocks/ticks.ts, from event times alone, and are then held against the real clock.
// Prints one JSON object a kernel.
#include <cmath>
#include <cuda/atomic>

#include "common.cuh"

constexpr int THREADS = 256;
constexpr unsigned STOP_BIT = 1u << 31;

struct Counters {
  alignas(256) unsigned now;
  alignas(256) unsigned finished;
};

struct Stamp {
  unsigned long long ns;
  unsigned ticks;
};

__device__ Stamp stamp(Counters* counters) {
  Stamp now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now.ns));
  now.ticks = cuda::atomic_ref<unsigned, cuda::thread_scope_device>(counters->now).load(cuda::memory_order_relaxed);
  return now;
}

// Sums squares in a grid-stride loop.
struct MemoryBound {
  const int4* values;
  unsigned vectors;
  unsigned* sink;
  __device__ void operator()(unsigned block, unsigned blocks) const {
    unsigned sum = 0;
    for (unsigned i = block * THREADS + threadIdx.x; i < vectors; i += blocks * THREADS) {
      const int4 v = values[i];
      sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
    }
    sink[block * THREADS + threadIdx.x] = sum;
  }
};

// As shaders/uneven.wgsl.
struct Uneven {
  unsigned steps;
  unsigned* sink;
  __device__ void operator()(unsigned block, unsigned) const {
    unsigned state = block * THREADS + threadIdx.x + 1;
    for (unsigned i = 0; i < (1 + block % 8) * steps; i++) state = xorshift(state);
    sink[block * THREADS + threadIdx.x] = state;
  }
};

// Block 0 counts, and the others run the first blocks of a launch of `blocks`. Eight blocks fit a multiprocessor.
template <typename Work>
__global__ __launch_bounds__(THREADS, 8) void clocked(Work work, unsigned blocks, Counters* counters, unsigned cap,
                                                      Stamp* stamps) {
  if (blockIdx.x == 0) {
    if (threadIdx.x == 0) {
      while (atomicAdd(&counters->now, 1u) < cap) {
      }
    }
    return;
  }
  const unsigned block = blockIdx.x - 1;
  Stamp start;
  if (threadIdx.x == 0) start = stamp(counters);
  work(block, blocks);
  __syncthreads();
  if (threadIdx.x == 0) {
    const Stamp end = stamp(counters);
    const bool last = atomicAdd(&counters->finished, 1u) + 1 == gridDim.x - 1;
    stamps[2 * block] = start;
    stamps[2 * block + 1] = end;
    if (last) atomicOr(&counters->now, STOP_BIT);
  }
}

// The 95th percentile of the error of every start and end, as a share of the span. Each clock counts from its
// own earliest start.
double errorShare(const std::vector<Stamp>& stamps, double tickNs, double* spanNs) {
  Stamp first = stamps[0];
  for (const Stamp& each : stamps) first = {std::min(first.ns, each.ns), std::min(first.ticks, each.ticks)};
  std::vector<double> errors;
  *spanNs = 0;
  for (const Stamp& each : stamps) {
    const double ns = static_cast<double>(each.ns - first.ns);
    *spanNs = std::max(*spanNs, ns);
    errors.push_back(std::fabs((each.ticks - first.ticks) * tickNs - ns));
  }
  return quantile(errors, 0.95) / *spanNs;
}

// With `standIn`, the ticker takes the last block's place, as it does in a launch that fills the card.
template <typename Work>
void validate(const char* name, Work work, unsigned blocks, bool standIn) {
  const unsigned running = blocks - standIn;
  Counters* counters = allocate<Counters>(1);
  Stamp* stamps = allocate<Stamp>(2 * running);
  const auto passNs = [&](unsigned grid, unsigned cap) {
    CHECK(cudaMemset(counters, 0, sizeof(Counters)));
    return elapsedNs(nullptr, [&] { clocked<<<grid, THREADS>>>(work, blocks, counters, cap, stamps); });
  };
  const auto aloneNs = [&](unsigned ticks) {
    std::vector<double> times(7);
    for (double& ns : times) ns = passNs(1, ticks - 1);
    return quantile(times, 0.5);
  };
  const double shortNs = aloneNs(16);
  const double fixedNs = shortNs - 16 * (aloneNs(16 + 1024) - shortNs) / 1024;

  std::vector<double> shares(9), spans(9);
  passNs(running + 1, 1'000'000);
  for (size_t run = 0; run < shares.size(); run++) {
    const double workNs = passNs(running + 1, 1'000'000) - fixedNs;
    const double tickNs = workNs / (download(counters, 1)[0].now % STOP_BIT);
    shares[run] = errorShare(download(stamps, 2 * running), tickNs, &spans[run]);
  }
  std::printf("{\"kernel\": \"%s\", \"blocks\": %u, \"spanNs\": %.0f, \"error\": %.5f, \"worstError\": %.5f}\n", name,
              blocks, quantile(spans, 0.5), quantile(shares, 0.5), quantile(shares, 1));
}

int main() {
  cudaDeviceProp card;
  CHECK(cudaGetDeviceProperties(&card, 0));
  const unsigned filling = card.multiProcessorCount * (card.maxThreadsPerMultiProcessor / THREADS);
  unsigned* sink = allocate<unsigned>(std::max(8192u, filling) * THREADS);
  const MemoryBound memory{reinterpret_cast<int4*>(upload(digits(1 << 28))), 1 << 26, sink};
  validate("memory-bound", memory, 4096, false);
  validate("uneven", Uneven{4096, sink}, 32, false);
  validate("uneven", Uneven{256, sink}, 3000, false);
  validate("fills the card", memory, filling, true);
}
