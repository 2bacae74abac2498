/** The commands and options. Parsing, the help text and `// gridfold:` comments all follow these two tables. */
import { RESTRICTIONS } from '../profile/device';
import { FILLS, GENERATORS } from '../profile/fills';
import { RANDS, RUN_CLOCKS, TENSOR_TYPES } from '../profile/request';
import { IMPORT_UNITS } from '../profile/units';

export interface CommandSpec {
  /** As the help shows them; brackets mark one that may be left out. */
  operands: string[];
  help: string;
}

export const COMMANDS = {
  window: { operands: ['[FILE]'], help: 'Open the window, with a profile, a trace or a kernel' },
  devices: { operands: [], help: 'List the adapters, their limits and features, and which is in use' },
  list: { operands: [], help: 'List the workloads, their variants and defaults' },
  run: {
    operands: ['WORKLOAD|FILE'],
    help: 'Run and profile a workload, a .wgsl kernel, a saved .gridfold program, or a CUDA program of one or more .cu, .cpp and .c files',
  },
  check: { operands: ['WORKLOAD|FILE'], help: 'Look for errors in every block of every launch' },
  capture: {
    operands: ['URL|FILE.html'],
    help: "Record a page's compute work as a program; -o FILE.gridfold keeps it",
  },
  sweep: {
    operands: ['WORKLOAD|FILE'],
    help: 'Run over comma lists: --n 1e3,2^20 --variant chunked,tuned, or -D TILE=8,16,32',
  },
  ladder: {
    operands: ['[WORKLOAD]'],
    help: "Time a workload's optimisation steps; sum-of-squares by default",
  },
  tune: { operands: ['WORKLOAD'], help: 'Find the best blocks × threads, and keep it for this device' },
  precision: { operands: ['[WORKLOAD]'], help: "Follow pi's error as n grows, in each precision" },
  show: { operands: ['FILE'], help: 'Report on a saved profile or an imported trace' },
  compare: {
    operands: ['OLD', 'NEW'],
    help: 'Say whether NEW is faster or slower than OLD: saved runs, traces, or .wgsl or .cu files',
  },
} satisfies Record<string, CommandSpec>;

export type CommandName = keyof typeof COMMANDS;

/** Where an option may be written: after a command, or in a kernel's comment. */
export type OptionScope = CommandName | 'comment';

/** What a command runs: a workload, a user's `.wgsl` or `.cu` file, or a program that was saved or captured. */
export type TargetKind = 'built-in' | 'wgsl' | 'cuda' | 'recorded';

export interface OptionSpec {
  flag: string;
  /** Another spelling. */
  alias?: string;
  /** As the help shows it; absent for a switch. */
  value?: string;
  repeatable?: boolean;
  places: OptionScope[];
  /** Where it suits only some kinds of target. */
  only?: TargetKind[];
  /** Its value may follow with no space, as in `-DN=4`. */
  joins?: boolean;
  help: string;
}

export const OUTPUT_ENDINGS = ['.svg', '.png', '.pdf', '.gif', '.csv', '.trace.json', '.html', '.gridfold'];
export const DEVICES = ['high-performance', 'low-power', 'software'] as const;

const STUDIES: OptionScope[] = ['sweep', 'ladder', 'tune', 'precision'];
const TIMED: OptionScope[] = ['run', 'capture', ...STUDIES];
const RUNS: OptionScope[] = [...TIMED, 'check', 'compare'];
const RESULTS: OptionScope[] = [...RUNS, 'show'];
const REPORTS: OptionScope[] = [...RESULTS, 'devices', 'list'];
const PROFILES: OptionScope[] = ['run', 'check', 'capture', 'show'];
const SAMPLED: OptionScope[] = [...TIMED, 'comment'];

type Use = Pick<OptionSpec, 'places' | 'only'>;
const SHAPE: Use = { places: ['run', 'check', ...STUDIES, 'comment'], only: ['built-in', 'wgsl', 'cuda'] };
const INPUT: Use = { places: ['run', 'check', 'sweep', 'ladder', 'tune', 'comment'], only: ['built-in'] };
const WGSL: Use = { places: ['run', 'check', 'sweep', 'comment'], only: ['wgsl'] };
const OWN: Use = { ...WGSL, only: ['wgsl', 'cuda'] };
const CUDA: Use = { places: ['run', 'check', 'sweep', 'comment'], only: ['cuda'] };

// prettier-ignore
export const OPTION_GROUPS = {
  'What to run': [
    { flag: '--variant', value: 'V', ...SHAPE, only: ['built-in'], help: 'The variant; tuned by default' },
    { flag: '--n', value: 'N', ...SHAPE, help: 'The size, written 1000000, 1e6 or 2^20' },
    { flag: '--blocks', value: 'B', ...SHAPE, help: 'Blocks in the launch. Your own kernel also takes 8x8, or ceil(n/WG)' },
    { flag: '--threads', value: 'T', ...SHAPE, help: 'Threads in a block. A CUDA kernel also takes 16x16' },
    { flag: '--data', value: `${GENERATORS.join('|')}|FILE`, ...INPUT, help: 'The input of sum-of-squares: a generator, or a CSV, TSV, text, .npy or .bin file' },
    { flag: '--values', value: '3,1,4,1,5', ...INPUT, help: 'The input of sum-of-squares, typed' },
    { flag: '--column', value: 'NAME', places: INPUT.places, only: ['built-in', 'wgsl', 'cuda'], help: 'The column of a data file that has several, by name or by number from 1' },
    { flag: '--precision', value: 'f32|extended', ...INPUT, help: 'The arithmetic of pi' },
    { flag: '--source', value: 'FILE.wgsl', places: ['run', 'check', 'sweep', 'tune'], only: ['built-in', 'recorded'], help: "An edited copy of the variant's shader, or of a captured one, checked against the same reference" },
    { flag: '--encoding', value: 'NAME', places: ['run', 'check', 'sweep', 'compare', 'comment'], help: 'The encoding of source files that are not in UTF-8, such as gbk, big5 or shift_jis' },
    { flag: '--workload', value: 'NAME', places: ['comment'], only: ['built-in'], help: 'In a comment: the workload whose shader this file is a copy of' },
    { flag: '--launch', value: 'K|NAME', places: [...PROFILES, 'compare', 'comment'], help: "The launch to profile or check, from 0, or a kernel's first. By default run profiles the first of the kernel with the most time" },
  ],
  'A .wgsl kernel, or a call of a CUDA function': [
    { flag: '--buffer', value: 'NAME=COUNT[:FILL]|NAME=@FILE', repeatable: true, ...OWN, help: `A binding or a parameter, by its name. COUNT may be a shape, as 4x64. FILL is one of ${FILLS.join(', ')}, or random(LOW,HIGH). A tensor may end in its :TYPE, one of ${TENSOR_TYPES.join(', ')}` },
    { flag: '--texture', value: 'NAME=WxH[xD][:FILL]|NAME=@FILE.png', repeatable: true, ...WGSL, help: 'A texture, by its WGSL name' },
    { flag: '--set', value: 'NAME=VALUE', repeatable: true, ...OWN, help: 'An override or a parameter, or a field as params.n=1000' },
    { flag: '--pass', value: 'ENTRY:BLOCKS', repeatable: true, ...WGSL, help: 'A launch; several run in order over the same buffers' },
    { flag: '--print', value: 'NAME', repeatable: true, places: [...WGSL.places, 'capture', 'show'], only: ['wgsl', 'cuda', 'recorded'], help: 'A buffer to report, or a texture for -o FILE.png to write' },
    { flag: '--expect', value: 'NAME=@FILE', repeatable: true, ...OWN, help: "A buffer's expected contents" },
    { flag: '--tolerance', value: 'X', ...OWN, help: 'The relative error allowed for floats' },
    { flag: '--bytes', value: 'N', ...WGSL, help: 'The bytes a launch moves, for GB/s' },
  ],
  'A CUDA program': [
    { flag: '--call', value: 'NAME', ...CUDA, help: 'A host function or kernel to call in place of main. With no main: solve, solution, the only function that launches, or the only kernel' },
    { flag: '--shared', value: 'BYTES', ...CUDA, help: "A called kernel's dynamic shared memory" },
    { flag: '--against', value: 'FILE.cu|NAME', ...CUDA, help: 'Make the same call in that file, or of that function in this one, and expect its results' },
    { flag: '-I', alias: '--include-path', value: 'DIR', repeatable: true, joins: true, ...CUDA, places: ['run', 'check', 'sweep'], help: 'A folder to search for headers' },
    { flag: '-D', alias: '--define-macro', value: 'NAME[=VALUE]', repeatable: true, joins: true, ...CUDA, help: 'A macro. A sweep takes a list of values, as TILE=8,16,32' },
    { flag: '--rand', value: RANDS.join('|'), ...CUDA, help: 'Whose rand() and RAND_MAX the program gets; glibc by default' },
    { flag: '--output-dir', value: 'DIR', ...CUDA, places: ['run', 'check'], help: 'Where the files that the program writes are kept' },
    { flag: '--native', only: ['cuda', 'built-in'], places: ['run', 'sweep', 'ladder'], help: "Also build the program with nvcc, and time it by the card's own clocks" },
  ],
  'A capture, which by default ends when the page has gone quiet': [
    { flag: '--launches', value: 'K', places: ['capture'], help: 'End after this many launches' },
    { flag: '--seconds', value: 'S', places: ['capture'], help: 'End after this long' },
  ],
  'How to measure': [
    { flag: '--clock', value: RUN_CLOCKS.join('|'), places: ['run', 'capture', 'sweep', 'ladder', 'comment'], help: 'The block clock; the best that works by default' },
    { flag: '--samples', value: 'K', places: SAMPLED, help: 'A fixed number of timed samples' },
    { flag: '--batch', value: 'K', places: SAMPLED, help: 'Launches timed together in each sample' },
    { flag: '--cache', value: 'warm|cold', places: SAMPLED, help: "Whether the GPU's cache is emptied before each sample; warm by default" },
    { flag: '--check', places: ['run', 'capture'], help: 'Look for errors in the profiled launch, even where that takes over a second' },
    { flag: '--no-check', places: ['run', 'capture'], help: 'Do not look for errors' },
    { flag: '--timing-only', places: ['run', 'capture', 'sweep'], help: 'Leave out the timeline, the stages and the checks' },
    { flag: '--force', places: RUNS, help: 'Run a launch that would hold the GPU for seconds' },
    { flag: '--deadline', value: 'SECONDS', places: RUNS, help: 'Stop a kernel that stays silent this long; 30 by default' },
    { flag: '--device', value: DEVICES.join('|'), places: [...RUNS, 'devices', 'window'], help: 'The adapter to use' },
    { flag: '--restrict', value: 'WHAT', repeatable: true, places: [...RUNS, 'devices', 'window'], help: `Use less than the device offers: ${RESTRICTIONS.join(', ')}` },
  ],
  'Reading and comparing': [
    { flag: '--unit', value: IMPORT_UNITS.join('|'), places: ['show', 'compare', 'window'], help: "The unit of an imported trace's times" },
    { flag: '--base', value: 'VARIANT', places: ['ladder', 'show'], help: "The ladder's step that speed-ups are counted from; the first by default" },
    { flag: '--rerun', places: ['compare'], help: 'Run two saved programs again on this device, interleaved, as is always done with .wgsl and .cu files' },
    { flag: '--fail-above', value: 'PERCENT', places: ['compare'], help: 'Exit with 1 if NEW is slower by more than this, beyond the noise' },
  ],
  Output: [
    { flag: '--json', places: REPORTS, help: 'Write one JSON object to standard output, and nothing else' },
    { flag: '--stages', value: '[PASS:]BLOCK', places: ['run', 'capture', 'show'], help: "Report that block's captured stages; passes and blocks count from 0" },
    { flag: '--explain', value: 'NAME[INDEX]', places: ['run', 'capture', 'show'], help: 'Follow an element back to its inputs; with --chart tree, draw that' },
    { flag: '--thread', value: 'BLOCK:THREAD', places: ['run', 'capture', 'show'], help: "List one thread's statements, with what each set" },
    { flag: '-o', alias: '--output', value: 'FILE', repeatable: true, places: RESULTS, help: `Write a file, by its ending: ${OUTPUT_ENDINGS.join(' ')}` },
    { flag: '--chart', value: 'timeline|tree|grid|program|banks|source|…', places: RESULTS, help: 'What a picture shows; timeline by default, sweep for a sweep' },
    { flag: '--stage', value: 'K|all', places: ['run', 'capture', 'show'], help: 'The tree at one stage, from 1 as its caption counts, or every stage: pages in a PDF, frames in a GIF' },
    { flag: '--hide-later', places: ['run', 'capture', 'show'], help: 'Hide the stages of the tree that are not yet reached' },
    { flag: '--title', value: 'TEXT', places: RESULTS, help: "A picture's or a report's title" },
    { flag: '--caption', value: 'TEXT', places: RESULTS, help: "A picture's caption" },
    { flag: '--bare', places: RESULTS, help: "Leave out a picture's title and caption" },
    { flag: '--theme', value: 'light|dark', places: [...RESULTS, 'window'], help: 'The colours of a picture, or of the window' },
    { flag: '--size', value: 'WxH', places: RESULTS, help: 'The size of a picture, in points' },
    { flag: '--help', alias: '-h', places: [...REPORTS, 'window'], help: 'Show this help; after a command, its own options' },
    { flag: '--version', alias: '-v', places: [...REPORTS, 'window'], help: 'Show the version' },
  ],
} as const satisfies Record<string, readonly OptionSpec[]>;

export type Flag = (typeof OPTION_GROUPS)[keyof typeof OPTION_GROUPS][number]['flag'];

export const OPTIONS: (OptionSpec & { flag: Flag })[] = Object.values(OPTION_GROUPS).flat();
