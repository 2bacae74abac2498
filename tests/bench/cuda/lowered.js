/**
 * The same .cu files through nvcc and through Gridfold on one NVIDIA card: their speed, and the figures by line against
 * Nsight Compute's counters. Needs Linux, nvcc and ncu. Usage: node lowered.js [COMMAND THAT STARTS GRIDFOLD]
 */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute, gridfold, here, nvcc, scratch } from './programs.js';
import { heading, row } from './tables.js';

const LADDER = '../../../cuda/ladder';

const COUNTERS = {
  sectors: 'l1tex__t_sectors_pipe_lsu_mem_global_op',
  wavefronts: 'l1tex__data_pipe_lsu_wavefronts_mem_shared_op',
};

/** Each line's name, time in µs and last word, from what both builds of a program print. */
async function timesOf(file, binary) {
  const read = (output) => {
    if (output.includes('WRONG')) throw new Error(output);
    return Array.from(output.matchAll(/^(\S+) +([\d.]+) .*?(\S+)$/gm), ([, name, time, result]) => ({
      name,
      time: Number(time),
      result,
    }));
  };
  const theirs = read((await execute(binary ?? (await nvcc(file)))).stdout);
  const ours = read((await gridfold(here(file), '--timing-only')).program.stdout);
  return theirs.map(({ name, time, result }, i) => {
    // A sum of floats depends on its order.
    if (Math.abs(ours[i].result / result - 1) > 1e-3)
      throw new Error(`${name} gave ${ours[i].result} for ${result}.`);
    return { name, theirs: time, ours: ours[i].time, ratio: time / ours[i].time };
  });
}

function speed(title, times, least, leastMean) {
  heading(title, 'Kernel', 'Gridfold', 'nvcc -O3', 'Ratio');
  for (const { name, theirs, ours, ratio } of times) {
    const target = least[name] ?? least.any;
    row([name, `${ours} µs`, `${theirs} µs`, ratio.toFixed(2)], target.toFixed(2), ratio >= target);
  }
  const counted = times.filter(({ name }) => !(name in least));
  const mean = Math.exp(counted.reduce((sum, { ratio }) => sum + Math.log(ratio), 0) / counted.length);
  row(
    [`Geometric mean of ${counted.length}`, '', '', mean.toFixed(2)],
    leastMean.toFixed(2),
    mean >= leastMean,
  );
}

/** Each step must gain about what it gains with nvcc. All are put in one program, at 2^24 values. */
async function ladder(steps) {
  const kernels = steps.map((name, i) => {
    const code = readFileSync(here(`${LADDER}/${name}`), 'utf8');
    return `namespace step${i} {\n${code.replace(/int N = [^,]+/, 'int N = 1 << 24').replace(/^#include .*/gm, '')}}`;
  });
  const calls = steps.map(
    (name, i) => `measure("${name}", step${i}::sumOfSquares, step${i}::BLOCKS, step${i}::THREADS);`,
  );
  const file = join(scratch, 'ladder.cu');
  writeFileSync(
    file,
    [...kernels, `#define STEPS ${calls.join(' ')}`, readFileSync(here('ladder.cuh'))].join('\n'),
  );
  const [copy, ...times] = await timesOf(file);
  heading('The ladder: gain over the step before', 'Step', 'Gridfold', 'nvcc -O3', 'Our gain', 'Its gain');
  times.forEach(({ name, ours, theirs }, i) => {
    const [our, its] = i ? [times[i - 1].ours / ours, times[i - 1].theirs / theirs] : [1, 1];
    const agrees = Math.abs(our / its - 1) <= 0.3 && (Math.abs(its - 1) <= 0.1 || our > 1 === its > 1);
    row([name, `${ours} µs`, `${theirs} µs`, our.toFixed(2), its.toFixed(2)], 'within 30%', agrees);
  });
  speed('Events around 100 launches', [copy], { any: 0.75 }, 0.75);
}

/** Loads and stores together, for the first launch of a kernel. */
async function counted(binary, kernel, args) {
  const metrics = Object.values(COUNTERS).flatMap((name) => [`${name}_ld.sum`, `${name}_st.sum`]);
  const options = ['--csv', '--clock-control', 'none', '-k', kernel, '-c', '1', '--metrics', metrics.join()];
  const { stdout } = await execute('ncu', [...options, binary, ...args]);
  const total = (name) =>
    Array.from(stdout.matchAll(new RegExp(`"${name}_\\w+.sum","\\w*","([\\d,]+)"`, 'g')), ([, count]) =>
      Number(count.replaceAll(',', '')),
    ).reduce((a, b) => a + b);
  return { sectors: total(COUNTERS.sectors), wavefronts: total(COUNTERS.wavefronts) };
}

async function model(programs) {
  heading('The model against ncu', 'Kernel', 'Figure', 'Gridfold', 'ncu', 'Ratio');
  for (const { label, file, binary, kernel, args = [] } of programs) {
    const theirs = await counted(binary, kernel, args);
    const { lines } = await gridfold(
      here(file),
      '--launch',
      kernel,
      '--samples',
      '5',
      '--no-check',
      '--',
      ...args,
    );
    for (const figure of Object.keys(COUNTERS)) {
      const ours = lines.reduce((sum, line) => sum + (line[figure]?.actual ?? 0), 0);
      const ratio = ours / theirs[figure];
      row([label, figure, ours, theirs[figure], ratio.toFixed(3)], 'within 5%', Math.abs(ratio - 1) <= 0.05);
    }
  }
}

const steps = readdirSync(here(LADDER)).filter((name) => name.endsWith('.cu'));
const programs = await Promise.all(
  [
    ...steps.map((name) => ({ label: name, file: `${LADDER}/${name}`, kernel: 'sumOfSquares' })),
    { label: 'transpose', file: 'kernels.cu', kernel: 'transpose', args: ['20'] },
  ].map(async (program) => ({ ...program, binary: await nvcc(program.file) })),
);
speed('Ten kernels', await timesOf('kernels.cu', programs.at(-1).binary), { any: 0.55 }, 0.92);
const least = { any: 0.3, 'double-tree': 0.28, 'block-atomic-double': 0.05 };
speed('Kernels as courses write them', await timesOf('ordinary.cu'), least, 0.6);
await ladder(steps);
await model(programs);
