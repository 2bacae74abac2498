/** Records the examples of recordings/ afresh. Run it on an H100, with nvcc. Usage: node record.js [COMMAND THAT STARTS GRIDFOLD] */
import { gridfoldCommand, here } from '../bench/cuda/programs.js';

const LADDER_IN_CUDA =
  'interleaved,strided,sequential,add-on-load,unrolled-warp,unrolled,many-per-thread,subgroup,tuned';

const RECORDINGS = {
  'example-16': 'run sum-of-squares --variant example-16',
  chunked: 'run sum-of-squares --variant chunked',
  tuned: 'run sum-of-squares --n 2^28',
  pi: 'run pi --variant two-stage',
  multiply: 'run multiply --variant grid-stride',
  uneven: 'run uneven --blocks 3000 --threads 256',
  mandelbrot: 'run example:mandelbrot.wgsl',
  'example-16-cuda': 'run example:example-16.cu --native',
  'ladder-cuda': `ladder --native --n 2^20 --variant ${LADDER_IN_CUDA}`,
  ladder: 'ladder --clock ticker',
  scaling:
    'sweep sum-of-squares --n 2^8,2^10,2^12,2^14,2^16,2^18,2^20,2^22,2^24 --variant example-16,tuned --timing-only',
  // It comes last, because later runs would use the shape that it finds.
  tune: 'tune sum-of-squares',
};

for (const [name, line] of Object.entries(RECORDINGS)) {
  await gridfoldCommand(...line.split(' '), '-o', here(`../../../recordings/${name}.gridfold`));
  console.log(`Recorded ${name}`);
}
