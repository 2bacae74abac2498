/** Calls as they are typed on the command line, on files that the test holds. */
import { parseCommandLine, runRequestOf, wordsOf } from '../../core/options';
import { PATIENT } from './cuda-output';
import { engine } from './runner';

/** `line` follows `gridfold`. A run is timed once, and no more. */
export function requestFor(line: string, files: Record<string, string | Uint8Array>) {
  const bytesOf = (path) =>
    typeof files[path] === 'string' ? new TextEncoder().encode(files[path]) : files[path];
  return runRequestOf(parseCommandLine(wordsOf(line)), bytesOf);
}

export function called(line: string, files: Record<string, string | Uint8Array>, kernel = {}) {
  const { target, measure } = requestFor(line, files);
  const request = {
    target: { ...target, kernel: { ...target.kernel, ...kernel } },
    measure: { samples: 1, batch: 1, timingOnly: true, ...measure },
  };
  return engine[line.startsWith('check') ? 'check' : 'run'](request, PATIENT);
}

export const valuesOf = ({ buffers }, name: string) => [...buffers.find((each) => each.name === name).values];

/** A `.npy` file of NumPy's type `descr`. */
export function npy(descr: string, shape: number[], data: ArrayBufferView): Uint8Array {
  const header = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape.join(', ')},), }`.padEnd(
    117,
  );
  const text = new TextEncoder().encode(`NUMPY\x01\x00\x76\x00${header}\n`);
  return new Uint8Array([0x93, ...text, ...new Uint8Array(data.buffer)]);
}
