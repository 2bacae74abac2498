/** Made-up timelines and studies, with shapes like real ones. */
import { randomLcg } from 'd3';
import { profileOf, timelineOf, timingOf } from '../analysis/samples';

/** `blocks` blocks of uneven length, each taking the next of `slots` places, eight to a multiprocessor. */
export function waves(blocks, slots = 1056) {
  const random = randomLcg(0.5);
  const free = new Float64Array(slots);
  const [start, end, sm] = [new Float64Array(blocks), new Float64Array(blocks), new Uint32Array(blocks)];
  for (let block = 0; block < blocks; block++) {
    const slot = block % slots;
    start[block] = free[slot];
    end[block] = free[slot] += 32 * Math.round(200 + 400 * random());
    sm[block] = slot >> 3;
  }
  const block = Uint32Array.from(start.keys());
  const timeline = {
    ...timelineOf([]),
    resolution: 32,
    pass: new Uint32Array(blocks),
    block,
    start,
    end,
    sm,
  };
  return profileOf({ timeline });
}

/** A replay of 1,024 blocks, and of the one block of a second pass. */
export function twoPasses() {
  let time = 0;
  const bars = Array.from({ length: 1025 }, (_, bar) => [
    time,
    (time += bar === 1024 ? 9000 : 3000 + (bar % 7) * 100),
  ]);
  const timeline = timelineOf(bars, { clock: 'replay', joined: true });
  timeline.pass[1024] = 1;
  timeline.block[1024] = 0;
  const passes = [
    { name: 'partial_sums', blocks: [1024, 1, 1], threads: [256, 1, 1] },
    { name: 'fold', blocks: [1, 1, 1], threads: [1024, 1, 1] },
  ];
  return profileOf({ timeline, passes, timing: timingOf(2e6) });
}

/** A study over every combination of `axes`; `pointAt` is given the values of one. */
export function studyOf(kind, axes, pointAt) {
  const places = Object.values(axes).reduce(
    (all, values) => all.flatMap((at) => values.map((value) => [...at, value])),
    [[]],
  );
  return {
    kind,
    title: 'Sample study',
    origin: 'run',
    axes: Object.entries(axes).map(([name, values]) => ({ name, values })),
    points: places.map((at) => ({ at, ...pointAt(...at) })),
  };
}

export function run(kernelNs, timing = {}, parts = {}) {
  return { profile: profileOf({ timing: timingOf(kernelNs, 0.01, timing), ...parts }) };
}

/** The CPU takes 1 ns a value. The kernel takes 10 µs whatever the size, and its upload 90 µs. */
export function sizeSweep() {
  return studyOf('sweep', { n: [1e3, 1e5, 1e7] }, (n) => run(1e4, { cpuNs: n, uploadNs: 9e4 }));
}

export function ladder() {
  const times = { plain: 8e5, better: 4e5, best: 1e5 };
  return studyOf('ladder', { variant: Object.keys(times) }, (variant) => ({
    ...run(
      times[variant],
      { bytes: 2e8, ceilingBytesPerSecond: 3e12 },
      { source: { name: 'k.wgsl', code: `a\n${variant}\nb\n` } },
    ),
    step: { label: `The ${variant} step`, change: `It becomes ${variant}.` },
  }));
}

/** Fastest at 128 blocks of 256 threads; 1,024 threads are refused. */
export function shapes() {
  return studyOf('tune', { blocks: [32, 64, 128, 256], threads: [64, 256, 1024] }, (blocks, threads) =>
    threads > 256 ? { refusal: 'Too many threads.' } : run(1e4 + Math.abs(blocks - 128) * 50 + 1e5 / threads),
  );
}

export function precision() {
  return studyOf('precision', { n: [1e3, 1e6, 1e9], precision: ['f32', 'extended'] }, (n, kind) => ({
    ...run(1e4, {}, { check: { ok: true, error: kind === 'f32' ? 2e-7 : n > 1e3 ? 4e-15 : 0 } }),
    cpuF32Error: n * 1e-9,
  }));
}
