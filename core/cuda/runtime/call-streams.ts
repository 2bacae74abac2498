/** How the `main` that is made for a call takes its arguments, and gives its results. Under nvcc these are two files. */
import type { HostImports, HostProcess } from './process';

export function callStreams(host: HostProcess): { imports: HostImports; output: Uint8Array<ArrayBuffer>[] } {
  const output: Uint8Array<ArrayBuffer>[] = [];
  let taken = 0;
  const imports: HostImports = {
    take: (to, length) =>
      host.bytes(to, length).set(host.program.callInput!.subarray(taken, (taken += length))),
    give: (from, length) => void output.push(host.bytes(from, length).slice()),
  };
  return { imports, output };
}
