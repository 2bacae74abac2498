/** What Clang and the linker are told, for the device's half and for the host's. */
import { HOST_MEMORY_END } from '../abi';
import { OVERFLOWS } from '../runtime/sanitizers';
import { OWN_FOLDER, OWN_HEADERS } from './own-headers';

const searching = (...folders: string[]): string[] =>
  folders.flatMap((folder) => ['-internal-isystem', folder]);
const LIBC = searching('/usr/include', '/usr/include/wasm32-wasip1');

const EMULATED = ['process-clocks', 'signal', 'mman', 'getpid'];

/** What nvcc and GCC let pass, and Clang refuses or warns of. */
const TOLERATED =
  `c++11-narrowing register reserved-user-defined-literal writable-strings dynamic-exception-spec
  invalid-source-encoding vla-cxx-extension deprecated-declarations unused-value unknown-cuda-version cuda-compat
  pass-failed format implicit-const-int-float-conversion nonportable-include-path
  duplicate-decl-specifier keyword-macro microsoft-end-of-file`.split(/\s+/);

const COMMON = [
  ...['-fgnuc-version=4.2.1', '-fms-extensions', '-ffp-contract=off', '-D_GNU_SOURCE'],
  ...['-fno-caret-diagnostics', '-ferror-limit', '20', '-fno-validate-pch', '-disable-free'],
  ...EMULATED.map((name) => `-D_WASI_EMULATED_${name.toUpperCase().replace('-', '_')}`),
  ...TOLERATED.map((name) => `-Wno-${name}`),
];

/** C++ is compiled as CUDA's host side, so that it can read our headers. They know it by the lack of `__CUDACC__`. */
const CPP = [
  ...['-x', 'cuda', '-std=gnu++17', '-target-sdk-version=12.0', '-fno-threadsafe-statics'],
  ...['-fcxx-exceptions', '-fexceptions', '-fcuda-allow-variadic-functions', '-fno-strict-return'],
  '-D_LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE',
  ...COMMON,
  ...searching(OWN_FOLDER, `${OWN_FOLDER}/device`, '/usr/include/cuda_wrappers', '/usr/include/c++/v1'),
  ...LIBC,
];

const C = ['-x', 'c', '-std=gnu17', ...COMMON];

export const LANGUAGES = {
  cuda: [...CPP, '-D__CUDACC__'],
  cpp: CPP,
  c: [...C, ...searching(OWN_FOLDER), ...LIBC],
};

/** Unoptimised, since an optimiser moves and merges the memory accesses that stages and checks are made of. */
export const DEVICE = [
  ...['-triple', 'nvptx-nvidia-cuda', '-aux-triple', 'wasm32-unknown-wasip1', '-fcuda-is-device'],
  ...['-target-cpu', 'sm_75', '-target-feature', '+ptx75', '-O0', '-debug-info-kind=standalone'],
];

const NARROW_CHECKS = ['signed', 'unsigned'].flatMap((sign) => [
  `${sign}-integer-overflow`,
  `implicit-${sign}-integer-truncation`,
]);
/** As Clang spells them. */
const NARROW_TYPES = [
  'long',
  'unsigned long',
  '*__narrow_*',
  '*size_type',
  '*difference_type',
  '*streamsize',
];

/**
 * nvcc leaves the host unoptimised, so programs lean on what an optimiser would take for undefined: overflow,
 * aliasing, and unset variables that happen to be zero. The sanitizers call the runtime where WebAssembly would go on
 * in silence: at a null pointer, and where a value does not fit a library's 32-bit `long` or `size_t`.
 */
const SANITIZERS = ['null', ...NARROW_CHECKS].join(',');
export const HOST = [
  ...['-triple', 'wasm32-unknown-wasip1', '-aux-triple', 'nvptx-nvidia-cuda', '-fvisibility=hidden'],
  ...['-O1', '-fwrapv', '-relaxed-aliasing', '-fno-finite-loops', '-ftrivial-auto-var-init=zero'],
  ...[`-fsanitize=${SANITIZERS}`, `-fsanitize-recover=${SANITIZERS}`],
  ...['-fsanitize-ignorelist=/src/unchecked', '-fcuda-include-gpubinary', '/src/suffix'],
  ...['-debug-info-kind=line-tables-only', '-dwarf-version=4'],
];
export const UNCHECKED = [
  ...['src:/usr/*', `src:${OWN_FOLDER}/*`, `[{${NARROW_CHECKS.join(',')}}]`, 'type:*'],
  ...NARROW_TYPES.map((type) => `type:${type}=sanitize`),
].join('\n');

const SUPPORT_FILE = `${OWN_FOLDER}/gridfold_support.c`;
export const SUPPORT = [
  ...'clang -cc1 -triple wasm32-unknown-wasip1 -O2 -fno-builtin -emit-obj'.split(' '),
  ...C,
  ...LIBC,
  SUPPORT_FILE,
];

/** Calls cuda_runtime_api.h at each load and store. */
export const WATCH = ['type=1', 'trace-loads', 'trace-stores'].map((part) => `-fsanitize-coverage-${part}`);
export const INLINE = 'clang -cc1 -triple wasm32-unknown-wasip1 -O1 -ffp-contract=off -emit-obj -x ir'.split(
  ' ',
);

const STACK_BYTES = 16 << 20;

/** The host's imports: what the runtime's header declares, and what Clang or the libraries call. */
export const IMPORTS = [
  ...OWN_HEADERS[`${OWN_FOLDER}/cuda_runtime_api.h`]!.match(/\b_*cuda\w+(?=\()/g)!,
  ...(OWN_HEADERS[`${OWN_FOLDER}/gridfold_libc.h`]! + OWN_HEADERS[SUPPORT_FILE]).match(
    /\b__gridfold_\w+(?=\()/g,
  )!,
  ...['FatBinary', 'FatBinaryEnd', 'Function', 'Var'].map((name) => `__cudaRegister${name}`),
  ...['__cudaUnregisterFatBinary', '__cudaPopCallConfiguration', 'system'],
  ...['__cxa_allocate_exception', '__cxa_throw', '__cxa_rethrow'],
  ...['type_mismatch_v1', 'implicit_conversion', ...OVERFLOWS].map((name) => `__ubsan_handle_${name}`),
];

/** It follows the objects. */
export const LINK = [
  ...['-L/usr/lib/wasm32-wasip1', '/usr/lib/wasm32-wasip1/crt1-command.o'],
  ...[
    '-lc++',
    '-lc++abi',
    '-lc-printscan-long-double',
    '-lc',
    ...EMULATED.map((name) => `-lwasi-emulated-${name}`),
  ],
  '/usr/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a',
  ...['--stack-first', '-z', `stack-size=${STACK_BYTES}`, `--max-memory=${HOST_MEMORY_END}`],
  ...['aligned_alloc', 'free', 'vdprintf'].map((name) => `--export=${name}`),
  ...['__start_managed', '__stop_managed'].map((name) => `--export-if-defined=${name}`),
  ...['--wrap=malloc', '--wrap=calloc'],
  '--allow-undefined-file=/src/imports',
];
