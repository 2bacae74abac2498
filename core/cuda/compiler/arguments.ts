/** What Clang and the linker are told, for the device's half and for the host's. */
import { HOST_MEMORY_END } from '../abi';
import { OVERFLOWS } from '../runtime/sanitizers';
import { OWN_FOLDER, OWN_HEADERS } from './own-headers';

const SYSTEM_FOLDERS = [
  OWN_FOLDER,
  `${OWN_FOLDER}/device`,
  ...['/cuda_wrappers', '/c++/v1', '', '/wasm32-wasip1'].map((folder) => `/usr/include${folder}`),
];

const EMULATED = ['process-clocks', 'signal', 'mman', 'getpid'];

/** What nvcc and GCC let pass, and Clang refuses or warns of. */
const TOLERATED =
  `c++11-narrowing register reserved-user-defined-literal writable-strings dynamic-exception-spec
  invalid-source-encoding vla-cxx-extension deprecated-declarations unused-value unknown-cuda-version cuda-compat
  pass-failed format implicit-const-int-float-conversion nonportable-include-path
  duplicate-decl-specifier keyword-macro microsoft-end-of-file`.split(/\s+/);

export const BOTH = [
  ...[
    '-x',
    'cuda',
    '-std=gnu++17',
    '-target-sdk-version=12.0',
    '-fgnuc-version=4.2.1',
    '-fno-threadsafe-statics',
    '-fms-extensions',
  ],
  ...['-fcxx-exceptions', '-fexceptions', '-fcuda-allow-variadic-functions', '-fno-strict-return'],
  ...[
    '-ffp-contract=off',
    '-fno-caret-diagnostics',
    '-ferror-limit',
    '20',
    '-fno-validate-pch',
    '-disable-free',
  ],
  ...['-D_GNU_SOURCE', '-D__CUDACC__', '-D_LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE'],
  ...EMULATED.map((name) => `-D_WASI_EMULATED_${name.toUpperCase().replace('-', '_')}`),
  ...TOLERATED.map((name) => `-Wno-${name}`),
  ...SYSTEM_FOLDERS.flatMap((folder) => ['-internal-isystem', folder]),
];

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
  ...['-fsanitize-ignorelist=/src/unchecked', '-fcuda-include-gpubinary', '/src/unchecked'],
  ...['-debug-info-kind=line-tables-only', '-dwarf-version=4'],
];
export const UNCHECKED = [
  ...['src:/usr/*', `src:${OWN_FOLDER}/*`, `[{${NARROW_CHECKS.join(',')}}]`, 'type:*'],
  ...NARROW_TYPES.map((type) => `type:${type}=sanitize`),
].join('\n');

/** Calls cuda_runtime_api.h at each load and store. */
export const WATCH = ['type=1', 'trace-loads', 'trace-stores'].map((part) => `-fsanitize-coverage-${part}`);
export const INLINE = 'clang -cc1 -triple wasm32-unknown-wasip1 -O1 -ffp-contract=off -emit-obj -x ir'.split(
  ' ',
);

const STACK_BYTES = 16 << 20;

/** The host's imports: what the runtime's header declares, and what Clang or the libraries call. */
export const IMPORTS = [
  ...OWN_HEADERS[`${OWN_FOLDER}/cuda_runtime_api.h`]!.match(/\b_*cuda\w+(?=\()/g)!,
  ...OWN_HEADERS[`${OWN_FOLDER}/gridfold_libc.h`]!.match(/\b__gridfold_\w+(?=\()/g)!,
  ...['FatBinary', 'FatBinaryEnd', 'Function', 'Var'].map((name) => `__cudaRegister${name}`),
  ...['__cudaUnregisterFatBinary', '__cudaPopCallConfiguration', 'system'],
  ...['__cxa_allocate_exception', '__cxa_throw', '__cxa_rethrow'],
  ...['type_mismatch_v1', 'implicit_conversion', ...OVERFLOWS].map((name) => `__ubsan_handle_${name}`),
];

export const LINK = [
  ...['wasm-ld', '-L/usr/lib/wasm32-wasip1', '/usr/lib/wasm32-wasip1/crt1-command.o', '/src/host.o'],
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
