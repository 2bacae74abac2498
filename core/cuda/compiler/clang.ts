/** Clang and LLD as WebAssembly: a CUDA file in, and out come its kernels as LLVM IR and its host as WebAssembly. */
import type { Tree } from '@yowasp/clang';
import { dependencies } from '../../../package.json';
import { badInput, messageOf, type Diagnostic } from '../../profile/errors';
import { formatCapacity } from '../../profile/format';
import { includesOf } from '../headers';
import { SHARING_CALLS } from '../runtime/heap';
import { BOTH, DEVICE, HOST, IMPORTS, INLINE, LINK, UNCHECKED, WATCH } from './arguments';
import { CompileCache } from './cache';
import { compileFailure, readDiagnostics, readLinkErrors } from './diagnostics';
import { COMPILER_MEMORY_BYTES } from './limits';
import { asLibrary, including, OWN_HEADERS, STANDARD_HEADERS } from './own-headers';
import { MAIN_FILE, sourcesOf, unitFiles, type CudaUnit } from './unit';

type Files = Record<string, string | Uint8Array>;

function treeOf(files: Files): Tree {
  const root: Tree = {};
  for (const [path, contents] of Object.entries(files)) {
    const parts = path.split('/').slice(1);
    const name = parts.pop()!;
    parts.reduce((folder, part) => (folder[part] ??= {}) as Tree, root)[name] = contents;
  }
  return root;
}

/** What a tool made, unless it failed, and what it said. */
interface ToolResult {
  made?: Uint8Array<ArrayBuffer>;
  log: string;
}

/** The result comes by standard output, since the package copies a whole file for each piece written to it. */
async function runTool(args: string[], files: Files): Promise<ToolResult> {
  const { runLLVM, Exit } = await import('@yowasp/clang');
  const [stdout, stderr]: [BlobPart[], BlobPart[]] = [[], []];
  const into = (pieces: BlobPart[]) => (bytes: Uint8Array | null) =>
    void (bytes && pieces.push(bytes.slice()));
  const options = {
    stdout: into(stdout),
    stderr: into(stderr),
    decodeASCII: false,
    fetchProgress: () => undefined,
  };
  let made: ToolResult['made'];
  try {
    await runLLVM(
      [...args, '-o', '-'],
      treeOf({ ...OWN_HEADERS, '/src/unchecked': UNCHECKED, ...files }),
      options,
    );
    made = new Uint8Array(await new Blob(stdout).arrayBuffer());
  } catch (error) {
    if (!(error instanceof Exit)) {
      const cause = /out of memory|allocation failed|bad_alloc/i.test(await new Blob(stderr).text())
        ? `it needs more than ${formatCapacity(COMPILER_MEMORY_BYTES)} of memory, which is the limit`
        : messageOf(error);
      throw badInput(`Clang could not compile this program (${cause}).`);
    }
  }
  return { made, log: await new Blob(stderr).text() };
}

export const compileCache = new CompileCache([
  dependencies['@yowasp/clang'],
  OWN_HEADERS,
  BOTH,
  DEVICE,
  HOST,
  UNCHECKED,
  WATCH,
  INLINE,
  IMPORTS,
  LINK,
]);

/** The runtime's header and the standard ones that the unit names, parsed once for all its edits. */
async function precompiledHeader(side: string[], unit: CudaUnit): Promise<Files> {
  const named = sourcesOf(unit).flatMap(({ code }) => includesOf(code).map(({ path }) => path));
  const standard = STANDARD_HEADERS.filter((name) => named.includes(name) || named.includes('bits/stdc++.h'));
  const text = including(['cuda_runtime.h']) + asLibrary(including(standard));
  const files = { '/gridfold/first.h': text };
  const header = await compileCache.get([side, text], async () => {
    const args = [
      'clang',
      '-cc1',
      ...BOTH,
      ...side,
      '-emit-pch',
      '-fpch-instantiate-templates',
      '/gridfold/first.h',
    ];
    const { made, log } = await runTool(args, files);
    if (!made) throw new Error(log);
    return made;
  });
  return { ...files, '/src/first.pch': header };
}

async function compileSide(side: string[], emit: string[], unit: CudaUnit): Promise<Required<ToolResult>> {
  const files = { ...unitFiles(unit), ...(await precompiledHeader(side, unit)) };
  const args = ['clang', '-cc1', ...BOTH, ...side, '-include-pch', '/src/first.pch', ...emit, MAIN_FILE];
  const { made, log } = await runTool(args, files);
  if (!made) throw compileFailure(unit, readDiagnostics(log, unit), log);
  return { made, log };
}

export interface DeviceHalf {
  /** In its debug information, each file of the user's has the name of its `Source`. */
  ir: string;
  warnings: Diagnostic[];
}

/** `signatures` is the host's half as IR, from which calls learn what its functions take. */
export type Half = 'device' | 'host' | 'signatures';
export type HalfBuilder = (half: Half, unit: CudaUnit) => Promise<Uint8Array<ArrayBuffer>>;

/** Compiles on the calling thread, which it holds for seconds. Throws a `Failure` with the diagnostics. */
export const buildHalf: HalfBuilder = async (half, unit) => {
  if (half === 'device') {
    const { made, log } = await compileSide(DEVICE, ['-emit-llvm'], unit);
    const built: DeviceHalf = { ir: new TextDecoder().decode(made), warnings: readDiagnostics(log, unit) };
    return new TextEncoder().encode(JSON.stringify(built));
  }
  if (half === 'signatures')
    return (await compileSide(HOST, ['-emit-llvm', '-debug-info-kind=standalone'], unit)).made;
  const plain = await linkHost(unit, (await compileSide(HOST, ['-emit-obj'], unit)).made);
  if (!sharesMemory(plain)) return plain;
  // The calls are added after the optimiser has run, so it runs again to inline them.
  const watched = await compileSide(HOST, ['-emit-llvm-bc', ...WATCH], unit);
  const { made, log } = await runTool([...INLINE, '/src/host.bc'], { '/src/host.bc': watched.made });
  if (!made) throw new Error(log);
  return linkHost(unit, made);
};

async function linkHost(unit: CudaUnit, object: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  const { made, log } = await runTool(LINK, {
    '/src/host.o': object,
    '/src/imports': IMPORTS.join('\n'),
  });
  if (!made) throw compileFailure(unit, readLinkErrors(log, unit), log);
  return made;
}

/** Only such a host can race with the device, so only its loads and stores are slowed by watching them. */
function sharesMemory(wasm: Uint8Array<ArrayBuffer>): boolean {
  const module = new WebAssembly.Module(wasm);
  const named = [...WebAssembly.Module.imports(module), ...WebAssembly.Module.exports(module)];
  return named.some(({ name }) => name === '__start_managed' || SHARING_CALLS.includes(name));
}

/** Clang reads the whole file for either half, so this finds the errors in the host's code too. */
export async function compileDevice(unit: CudaUnit, build = buildHalf): Promise<DeviceHalf> {
  const kept = await compileCache.get(['device', unitFiles(unit)], () => build('device', unit));
  return JSON.parse(new TextDecoder().decode(kept)) as DeviceHalf;
}

/** The part of building a half whose time does not depend on the user's code. */
export async function precompile(half: Half, unit: CudaUnit): Promise<void> {
  await precompiledHeader(half === 'device' ? DEVICE : HOST, unit);
}

export async function deviceIr(unit: CudaUnit): Promise<string> {
  return (await compileDevice(unit)).ir;
}

export async function hostIr(unit: CudaUnit, build = buildHalf): Promise<string> {
  const kept = await compileCache.get(['signatures', unitFiles(unit)], () => build('signatures', unit));
  return new TextDecoder().decode(kept);
}

/** The host as a WASI command, with a table of its lines. */
export function compileHost(unit: CudaUnit, build = buildHalf): Promise<Uint8Array<ArrayBuffer>> {
  return compileCache.get(['host', unitFiles(unit)], () => build('host', unit));
}
