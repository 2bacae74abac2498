/**
 * A loop that uploads 400 MB and reduces it, through nvcc and through Gridfold. A host's own clocks stand still for
 * Gridfold's work, so whole commands are timed, and a short loop's time is taken off a long one's.
 */
import { execute, gridfold, here, nvcc } from './programs.js';
import { heading, row } from './tables.js';

const [FEW, MANY] = [2, 22];

async function secondsARound(run) {
  const seconds = async (rounds) => {
    const start = performance.now();
    await run(String(rounds));
    return (performance.now() - start) / 1000;
  };
  // The first run compiles.
  await seconds(FEW);
  return ((await seconds(MANY)) - (await seconds(FEW))) / (MANY - FEW);
}

const binary = await nvcc('upload.cu');
const theirs = await secondsARound((rounds) => execute(binary, [rounds]));
const ours = await secondsARound((rounds) => gridfold(here('upload.cu'), '--timing-only', '--', rounds));
heading('Uploading 400 MB and reducing it, by the wall clock', 'Gridfold', 'nvcc -O3', 'Ratio');
row(
  [`${ours.toFixed(3)} s`, `${theirs.toFixed(3)} s`, (theirs / ours).toFixed(2)],
  '0.25',
  theirs / ours >= 0.25,
);
