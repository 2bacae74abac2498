/** Clang and LLD as WebAssembly: a program's files in, and out come its kernels as LLVM IR and its host as WebAssembly. */
import type { Tree } from '@yowasp/clang';
import { dependencies } from '../../../package.json';
import { badInput, messageOf } from '../../profile/errors';
import { formatCapacity } from '../../profile/format';
import { includesOf, languageOf } from '../headers';
import { SHARING_CALLS } from '../runtime/heap';
import { DEVICE, HOST, IMPORTS, INLINE, LANGUAGES, LINK, SUPPORT, UNCHECKED, WATCH } from './arguments';
import { CompileCache } from './cache';
import { compileFailure, readDiagnostics, readLinkMessages } from './diagnostics';
import { COMPILER_MEMORY_BYTES } from './limits';
import { linkIr, suffixOf } from './link-ir';
import { joinRemarks, type Remarks } from './macros';
import { asLibrary, including, OWN_HEADERS, STANDARD_HEADERS } from './own-headers';
import { compiledFiles, libraryFile, MAIN_FILE, PreparedUnit, type CudaUnit } from './unit';
import { standInFor } from './unsupported';

type Bytes = Uint8Array<ArrayBuffer>;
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
  made?: Bytes;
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
  LANGUAGES,
  DEVICE,
  HOST,
  UNCHECKED,
  WATCH,
  INLINE,
  IMPORTS,
  LINK,
  SUPPORT,
]);

/** For Gridfold's own code, which has no errors to report. */
async function make(args: string[], files: Files = {}): Promise<Bytes> {
  const { made, log } = await runTool(args, files);
  if (!made) throw new Error(log);
  return made;
}

type Compiled = Remarks & { bytes: Bytes };

/** Code with what Clang said of it, as the cache and the workers take it: a line of JSON, and then the bytes. */
async function packed(bytes: Bytes | string, said: Remarks | { log: string }): Promise<Bytes> {
  return new Uint8Array(await new Blob([`${JSON.stringify(said)}\n`, bytes]).arrayBuffer());
}

function unpacked<Said = Remarks>(whole: Bytes): Said & { bytes: Bytes } {
  const end = whole.indexOf(10);
  return { ...JSON.parse(new TextDecoder().decode(whole.subarray(0, end))), bytes: whole.slice(end + 1) };
}

/** `signatures` is the host's half of the first file alone, as IR, from which calls learn what its functions take. */
export type Half = 'device' | 'host' | 'signatures';

const EMIT = {
  device: ['-emit-llvm'],
  host: ['-emit-obj'],
  signatures: ['-emit-llvm', '-debug-info-kind=standalone'],
};

/** The first header of each language. */
const FIRST = { cuda: 'cuda_runtime.h', cpp: 'gridfold_base.h', c: 'gridfold_c.h' };

const SLOW_HEADERS = ['cuda_fp16.h', 'cuda_bf16.h', 'torch/extension.h'];

/** That header and the slow ones that these files name, which are parsed once for all their edits. */
function firstHeader(files: PreparedUnit[]): string {
  const { language } = files[0]!;
  const named = files.flatMap(({ sources }) =>
    sources.flatMap(({ code }) => includesOf(code).map(({ path }) => standInFor(path))),
  );
  const standard = STANDARD_HEADERS.filter((name) => named.includes(name) || named.includes('bits/stdc++.h'));
  const ours = SLOW_HEADERS.filter((name) => named.includes(name)).map((name) =>
    libraryFile(`<${name}>`, language),
  );
  return (
    including([FIRST[language]]) + (language === 'c' ? '' : asLibrary(including(standard)) + ours.join(''))
  );
}

/** The files that have a part in a half. */
function filesOf(half: Half, unit: CudaUnit): (PreparedUnit & { suffix: string })[] {
  return compiledFiles(unit).flatMap((file, index) =>
    half === 'device' && languageOf(file) !== 'cuda'
      ? []
      : Object.assign(new PreparedUnit(unit, file), { suffix: suffixOf(index) }),
  );
}

/** Is told of each turn between Gridfold's own work and one of the user's files, whose time is limited. */
export type OnFile = (name: string | undefined) => void;

/** Each file is cached by itself, so that an edit of one does not compile the others again. */
async function compileFiles(
  half: Half,
  emit: string[],
  unit: CudaUnit,
  onFile?: OnFile,
): Promise<Compiled[]> {
  const all = filesOf(half, unit);
  const results = [];
  for (const prepared of half === 'signatures' ? all.slice(0, 1) : all) {
    const clang = ['clang', '-cc1', ...LANGUAGES[prepared.language], ...(half === 'device' ? DEVICE : HOST)];
    const first = {
      '/gridfold/first.h': firstHeader(all.filter(({ language }) => language === prepared.language)),
    };
    const files = { ...prepared.files, ...first, '/src/suffix': `${prepared.suffix}\0` };
    const compile = async (): Promise<Bytes> => {
      const header = await compileCache.get([clang, first], () =>
        make([...clang, '-emit-pch', '-fpch-instantiate-templates', '/gridfold/first.h'], first),
      );
      onFile?.(prepared.sources[0]!.name);
      const args = [...clang, '-include-pch', '/src/first.pch', ...emit, MAIN_FILE];
      const { made, log } = await runTool(args, { ...files, '/src/first.pch': header });
      onFile?.(undefined);
      if (!made) throw compileFailure(unit, readDiagnostics(log, prepared).warnings, log);
      return packed(made, { log });
    };
    const kept = all.length > 1 ? compileCache.get([clang, emit, files], compile) : compile();
    const { bytes, log } = unpacked<{ log: string }>(await kept);
    results.push({ bytes, ...readDiagnostics(log, prepared) });
  }
  return results;
}

async function linkHost(unit: CudaUnit, objects: Bytes[]): Promise<Pick<Compiled, 'bytes' | 'warnings'>> {
  const support = await compileCache.get('support', () => make(SUPPORT));
  const files = Object.fromEntries([...objects, support].map((bytes, index) => [`/src/${index}.o`, bytes]));
  const { made, log } = await runTool(['wasm-ld', ...Object.keys(files), ...LINK], {
    ...files,
    '/src/imports': IMPORTS.join('\n'),
  });
  const warnings = readLinkMessages(log, unit);
  if (!made) throw compileFailure(unit, warnings, log);
  return { bytes: made, warnings };
}

/** Only such a host can race with the device, so only its loads and stores are slowed by watching them. */
function sharesMemory(wasm: Bytes): boolean {
  const module = new WebAssembly.Module(wasm);
  const named = [...WebAssembly.Module.imports(module), ...WebAssembly.Module.exports(module)];
  return named.some(({ name }) => name === '__start_managed' || SHARING_CALLS.includes(name));
}

export type HalfBuilder = (half: Half, unit: CudaUnit) => Promise<Bytes>;

/** Compiles on the calling thread, which it holds for seconds. Throws a `Failure` with the diagnostics. */
export async function buildHalf(half: Half, unit: CudaUnit, onFile?: OnFile): Promise<Bytes> {
  const parts = await compileFiles(half, EMIT[half], unit, onFile);
  const remarks = joinRemarks(parts);
  if (half === 'signatures') return packed(parts[0]!.bytes, remarks);
  if (half === 'device') {
    const modules = filesOf(half, unit).map(({ suffix }, index) => ({
      suffix,
      ir: new TextDecoder().decode(parts[index]!.bytes),
    }));
    return packed(linkIr(modules), remarks);
  }
  const plain = await linkHost(
    unit,
    parts.map(({ bytes }) => bytes),
  );
  remarks.warnings.push(...plain.warnings);
  if (!sharesMemory(plain.bytes)) return packed(plain.bytes, remarks);
  // The calls are added after the optimiser has run, so it runs again to inline them.
  const watched = [];
  for (const { bytes } of await compileFiles(half, ['-emit-llvm-bc', ...WATCH], unit, onFile))
    watched.push(await make([...INLINE, '/src/host.bc'], { '/src/host.bc': bytes }));
  return packed((await linkHost(unit, watched)).bytes, remarks);
}

async function compileHalf(half: Half, unit: CudaUnit, build: HalfBuilder): Promise<Compiled> {
  const inputs = filesOf(half, unit).map(({ suffix, files }) => [suffix, files]);
  return unpacked(await compileCache.get([half, unit.source.name, inputs], () => build(half, unit)));
}

export interface DeviceHalf extends Remarks {
  /** In its debug information, each file of the user's has the name of its `Source`. */
  ir: string;
}

/** Clang reads the whole of a .cu file for either half, so this finds the errors in its host code too. */
export async function compileDevice(unit: CudaUnit, build: HalfBuilder = buildHalf): Promise<DeviceHalf> {
  const { bytes, ...remarks } = await compileHalf('device', unit, build);
  return { ...remarks, ir: new TextDecoder().decode(bytes) };
}

export async function deviceIr(unit: CudaUnit): Promise<string> {
  return (await compileDevice(unit)).ir;
}

export async function hostIr(unit: CudaUnit, build: HalfBuilder = buildHalf): Promise<string> {
  return new TextDecoder().decode((await compileHalf('signatures', unit, build)).bytes);
}

/** The host as a WASI command, with a table of its lines. */
export async function compileHost(
  unit: CudaUnit,
  build: HalfBuilder = buildHalf,
): Promise<Remarks & { wasm: Bytes }> {
  const { bytes: wasm, ...remarks } = await compileHalf('host', unit, build);
  return { ...remarks, wasm };
}
