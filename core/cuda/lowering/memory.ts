/** The WGSL for a kernel's three memories. Each is an array of words, which are atomic only where they must be. */
import { DEVICE_BIT, HEAP_BINDING, HOST_MEMORY_END, LOCAL_BASE, LOCAL_WINDOW, SHARED_BASE } from '../abi';
import type { MemorySpace } from './graph';

const ARRAYS: Record<MemorySpace, string> = { heap: 'heap', shared: 'shared_memory', local: 'local_memory' };

export function hex(value: number): string {
  return `0x${value.toString(16)}u`;
}

const WORD_OF_POINTER: Record<MemorySpace, string> = {
  heap: `(pointer & ${hex(DEVICE_BIT - 1)}) >> 2u`,
  shared: `(pointer - ${hex(SHARED_BASE)}) >> 2u`,
  local: `(pointer - ${hex(LOCAL_BASE)}) >> 2u`,
};

function isBetween(first: number, end: number): string {
  return `pointer - ${hex(first)} < ${hex(end - first)}`;
}

export const POINTS_INTO = {
  shared: isBetween(HOST_MEMORY_END, LOCAL_WINDOW),
  local: isBetween(LOCAL_WINDOW, DEVICE_BIT),
};

/** Puts arguments for the `$0`, `$1` … of a template. */
export function filled(template: string, ...args: string[]): string {
  return template.replace(/\$(\d)/g, (_, index: string) => args[Number(index)]!);
}

export class KernelMemory {
  readonly atomic = new Set<MemorySpace>();
  /** The kernel has fences, which wait for the heap's earlier stores. */
  fenced = false;
  /** The heap is an array of four words at a time, which a GPU moves as one. WGSL may write all four to store one. */
  inQuads = false;
  /** Bytes of workgroup memory beside the kernel's own. */
  scratchBytes = 0;
  private readonly declared = new Map<string, string>();

  constructor(
    readonly words: Record<'shared' | 'local', number>,
    readonly sharedBytes: number,
    /** Each thread that an invocation carries has its own row of local memory. */
    private readonly threadsPerInvocation: number,
  ) {}

  /** Adds a function or variable to the module, once, and gives its name. */
  declare(text: string): string {
    const name = /(?:fn|var<\w+>) (\w+)/.exec(text)![1]!;
    this.declared.set(name, text);
    return name;
  }

  cell(space: MemorySpace, index: string): string {
    if (space === 'heap' && this.inQuads) return `heap[(${index}) >> 2u][(${index}) & 3u]`;
    return `${ARRAYS[space]}${space === 'local' && this.threadsPerInvocation > 1 ? '[turn]' : ''}[${index}]`;
  }

  /** A template of the word's index. */
  load(space: MemorySpace): string {
    return this.atomic.has(space) ? `atomicLoad(&${this.cell(space, '$0')})` : this.cell(space, '$0');
  }

  /** A template of the word's index and its value. */
  store(space: MemorySpace): string {
    const cell = this.cell(space, '$0');
    if (space === 'heap' && this.fenced) return `unfenced ^= atomicExchange(&${cell}, $1)`;
    return this.atomic.has(space) ? `atomicStore(&${cell}, $1)` : `${cell} = $1`;
  }

  /** A template of the word's index, a mask, and the bits under it. Other threads may be writing the word's other bytes. */
  storePart(space: MemorySpace): string {
    const cell = this.cell(space, 'index');
    const keep = space === 'heap' && this.fenced ? 'unfenced ^= ' : '';
    const body =
      space === 'local'
        ? `${cell} = (${cell} & ~mask) | bits;`
        : `atomicAnd(&${cell}, ~mask | bits);\n  ${keep}atomicOr(&${cell}, bits);`;
    return `${this.declare(`fn ${space}_store_part(index: u32, mask: u32, bits: u32) {\n  ${body}\n}`)}($0, $1, $2)`;
  }

  /** WGSL has no fence across blocks. A GPU cannot pass this test before the stores that it depends on have answered. */
  fence(): string {
    return this.declare('fn heap_fence() {\n  if unfenced == 0x9e3779b9u { atomicOr(&heap[0], 0u); }\n}');
  }

  /**
   * WGSL has no barrier for a subgroup. A vote brings its lanes together, and is kept since a store depends on it. What
   * they hand each other must be in atomic words, or the compiler moves a load above the store that is made for it.
   */
  warpBarrier(): string {
    const store = filled(this.store('heap'), '0u', '0u');
    return this.declare(`fn warp_barrier() {\n  if subgroupBallot(true).x == opaque_zero() { ${store}; }\n}`);
  }

  /** Like `storePart` in the heap, with the pointer last. Lanes that fill words together store them whole. */
  storeTogether(size: number, lanes: number): string {
    const steps = size === 1 ? [1, 2] : [1];
    const adjacent = steps.map(
      (step) => `(subgroupShuffleXor(pointer, ${step}u) == (pointer ^ ${step * size}u))`,
    );
    const text = `fn heap_store_${8 * size}_bits(index: u32, mask: u32, bits: u32, pointer: u32) {
  if subgroupBallot(${adjacent.join(' & ')}).x == ${hex(2 ** lanes - 1)} {
    var whole = bits;
    ${steps.map((step) => `whole |= subgroupShuffleXor(whole, ${step}u);`).join('\n    ')}
    if pointer % 4u == 0u { ${filled(this.store('heap'), 'index', 'whole')}; }
  } else { ${filled(this.storePart('heap'), 'index', 'mask', 'bits')}; }
}`;
    return this.declare(text);
  }

  /** For a pointer whose memory is known only as the kernel runs: a template like the others, of the pointer itself. */
  anywhere(
    name: string,
    spaces: MemorySpace[],
    operands: string[],
    result: string | undefined,
    template: (space: MemorySpace) => string,
  ): string {
    const names = operands.map((_, i) => `operand${i}`);
    const ordered = (['shared', 'local', 'heap'] as const).filter((space) => spaces.includes(space));
    const branches = ordered.map((space, i) => {
      const test = space === 'heap' || i === ordered.length - 1 ? '' : `if ${POINTS_INTO[space]} `;
      return `${test}{\n    ${result ? 'return ' : ''}${filled(template(space), WORD_OF_POINTER[space], ...names)};\n  }`;
    });
    const parameters = ['pointer: u32', ...names.map((each, i) => `${each}: ${operands[i]}`)].join(', ');
    const header = `fn ${ordered.join('_or_')}_${name}(${parameters})${result ? ` -> ${result}` : ''}`;
    const declared = this.declare(`${header} {\n  ${branches.join(' else ')}\n}`);
    return `${declared}(${['$0', ...names.map((_, i) => `$${i + 1}`)].join(', ')})`;
  }

  /** The declarations that `code` needs. */
  declarations(code: string): string {
    const functions = [...this.declared.values()].join('\n\n');
    const uses = (name: string): boolean => new RegExp(`\\b${name}\\b`).test(`${code}\n${functions}`);
    const element = (space: MemorySpace): string => (this.atomic.has(space) ? 'atomic<u32>' : 'u32');
    const row = `array<u32, ${this.words.local}>`;
    return [
      `@group(0) @binding(${HEAP_BINDING}) var<storage, read_write> heap: array<${this.inQuads ? 'vec4u' : element('heap')}>;`,
      uses(ARRAYS.shared) &&
        `var<workgroup> ${ARRAYS.shared}: array<${element('shared')}, ${this.words.shared}>;`,
      uses(ARRAYS.local) &&
        `var<private> ${ARRAYS.local}: ${this.threadsPerInvocation > 1 ? `array<${row}, ${this.threadsPerInvocation}>` : row};`,
      this.fenced && 'var<private> unfenced: u32;',
      functions && `\n${functions}`,
    ]
      .filter(Boolean)
      .join('\n');
  }
}
