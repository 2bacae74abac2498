/** Random C++ functions with no undefined behaviour, for the differential test. */

const INTEGERS = [
  'signed char',
  'unsigned char',
  'short',
  'unsigned short',
  'int',
  'unsigned',
  'long long',
  'unsigned long long',
];

/** Each thread has WORDS words of its own, in global and in shared memory. */
export const WORDS = 8;

export const PRELUDE = `
#include <math.h>
#include <stdint.h>
typedef unsigned long long wide;
struct Pair { short low; unsigned char tag; wide high; };
#ifdef __CUDA_ARCH__
#define WAIT __syncthreads()
#else
#define WAIT
#endif
#define BOTH __host__ __device__
template <class T> BOTH T quotient(T a, T b) { return b == 0 || b == T(-1) ? a : a / b; }
template <class T> BOTH T rest(T a, T b) { return b == 0 || b == T(-1) ? a : a % b; }
template <class T> BOTH void exchange(T &a, T &b) { T kept = a; a = b; b = kept; }
BOTH Pair mixed(Pair pair, unsigned by) { if (by & 1) return pair; pair.low ^= by; pair.high += pair.tag; return pair; }
`;

export class Random {
  constructor(private state: number) {}

  protected below(end: number): number {
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * end);
  }

  protected pick<T>(...items: T[]): T {
    return items[this.below(items.length)]!;
  }
}

export class KernelGenerator extends Random {
  private labels: string[] = [];
  private names = 0;

  constructor(
    state: number,
    /** Puts barriers anywhere. They change no result, since threads share no data, but they force the resumable form. */
    private readonly waits: boolean,
  ) {
    super(state);
  }

  private either(...makers: (() => string)[]): string {
    return this.pick(...makers)();
  }

  private place(): string {
    const variable = () => `v${this.below(INTEGERS.length)}`;
    const index = (length: number) => this.pick(`${this.below(length)}`, `${variable()} & ${length - 1}`);
    return this.either(
      ...[variable, variable, variable, variable],
      () => `${this.pick('global', 'shared', 'local', 'p')}[${index(4)}]`,
      () => `((${this.pick('signed', 'unsigned')} char *)p)[${index(16)}]`,
      () => `((short *)${this.pick('global', 'shared')})[${index(16)}]`,
      () => `((wide *)global)[${index(4)}]`,
      () => `pair.${this.pick('low', 'tag', 'high')}`,
    );
  }

  private value(depth: number): string {
    if (depth === 0)
      return this.below(4)
        ? this.place()
        : this.pick('0', '1', '-1', '7', '255', '-128', '0x80000000u', '0x123456789abcll');
    const inner = () => this.value(this.below(depth));
    const type = this.pick(...INTEGERS, 'long', 'size_t');
    const bits = /long|size_t/.test(type) ? 64 : 32;
    const unsigned = bits === 64 ? 'wide' : 'unsigned';
    // Floats stay small enough to be exact, whether or not a GPU fuses their operations.
    const small = () => `float((signed char)${inner()})`;
    return this.either(
      () => `(${type})((${unsigned})${inner()} ${this.pick('+', '-', '*')} (${unsigned})${inner()})`,
      () => `(${inner()} ${this.pick('&', '|', '^')} ${inner()})`,
      () => `((${unsigned})${inner()} << (${inner()} & ${bits - 1}))`,
      () => `((${type})${inner()} >> (${inner()} & ${bits - 1}))`,
      () =>
        `${this.pick('quotient', 'rest')}<${this.below(4) ? this.pick('int', 'unsigned', 'short') : type}>(${inner()}, ${inner()})`,
      () => `(${this.condition(depth - 1)} ? ${inner()} : ${inner()})`,
      () => `(${type})${this.pick('~', '!', '')}${inner()}`,
      () => `${this.pick('min', 'max')}((long long)${inner()}, (long long)${inner()})`,
      () => `int(${small()} * ${small()} - ${small()} / 4)`,
      () =>
        this.below(4) ? inner() : `(long long)fma(double(int(${inner()})), 1.7, double(short(${inner()})))`,
      () => (this.below(4) ? inner() : `wide(double(wide(${inner()})) / 3)`),
      // These fit in 32 bits, or nearly.
      () =>
        `((size_t(${this.pick('short', 'unsigned', 'uint16_t')}(${inner()})) ${this.pick('+', '*', '/', '%', '<')} (size_t(uint16_t(${inner()})) + 1)) >> 1)`,
    );
  }

  private condition(depth: number): string {
    const compare = () =>
      `${this.value(depth)} ${this.pick('<', '<=', '>', '>=', '==', '!=')} ${this.value(depth)}`;
    const test = () => `(${this.either(compare, () => `${this.place()} & ${1 << this.below(3)}`)})`;
    return this.either(test, test, () => `(${test()} ${this.pick('&&', '||')} ${test()})`);
  }

  private simple(inLoop: boolean): string {
    const assign = () => `${this.place()} ${this.pick('=', '^=')} ${this.value(3)};`;
    return this.either(
      ...[assign, assign, assign, assign],
      () => (this.waits ? 'WAIT;' : assign()),
      () => (this.waits ? 'WAIT;' : assign()),
      () => `p = ${this.pick('global', 'shared', 'local')} + (${this.value(1)} & 3);`,
      () => this.pick('exchange(v5, p[1]);', 'exchange(v4, other);', `pair = mixed(pair, ${this.value(1)});`),
      () => `if (${this.condition(1)}) ${inLoop ? this.pick('break', 'continue') : 'v5++'};`,
      () => `if (${this.condition(0)} && fuel-- > 0) goto ${this.pick('first', 'second', 'second', 'end')};`,
    );
  }

  private block(depth: number, inLoop: boolean): string {
    const inner = (loop = inLoop) => this.block(depth - 1, loop);
    const statement = () => {
      const label = this.labels.length > 0 && this.below(8) === 0 ? `${this.labels.pop()}: ` : '';
      if (depth === 0 || this.below(2)) return label + this.simple(inLoop);
      const i = `counts[${this.names++}]`;
      return (
        label +
        this.either(
          () => `if (${this.condition(1)}) ${inner()}`,
          () => `if (${this.condition(1)}) ${inner()} else ${inner()}`,
          () => `for (${i} = 0; ${i} < ${this.pick('3', '(v1 & 3)')}; ${i}++) ${inner(true)}`,
          () => `while (${this.condition(1)} && fuel-- > 0) ${inner(true)}`,
          () => `do ${inner(true)} while (${this.condition(0)} && fuel-- > 0);`,
          () => {
            const cases = ['case 0', 'case -1', 'case 2: case -3', 'default', 'case 3'];
            const arms = cases.map((each) => `${each}: ${this.simple(inLoop)}${this.pick(' break;', '')}`);
            return `switch (int(${this.value(1)}) % 4) {\n${arms.join('\n')}\n}`;
          },
        )
      );
    };
    return `{\n${Array.from({ length: depth === 3 ? 6 : 1 + this.below(3) }, statement).join('\n')}\n}`;
  }

  /** The body of `wide f(unsigned *global, unsigned *shared)`, which gives a hash of all its variables. */
  body(): string {
    this.labels = ['first', 'second'];
    const statements = this.block(3, false);
    const all = [...INTEGERS.map((_, i) => `v${i}`), 'other', 'pair.low', 'pair.tag', 'pair.high', '*p'];
    return `{
${INTEGERS.map((type, i) => `${type} v${i} = global[${i}] * 0x10001ull * global[0];`).join('\n')}
int other = 5, fuel = 12, counts[${this.names + 1}] = {};
unsigned local[${WORDS}] = {1, 2, 3}, *p = local;
Pair pair = {-2, 3, 4};
${statements}
${this.labels.map((label) => `${label}:`).join(' ')} end:
wide hash = 0;
${all.map((name) => `hash = (hash << 5 | hash >> 59) ^ ${name};`).join('\n')}
for (int i = 0; i < ${WORDS}; i++) hash += wide(local[i] ^ shared[i]) << i;
return hash;
}`;
  }
}
