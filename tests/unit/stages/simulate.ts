/** Makes traces without a GPU: a kernel is a generator that yields at each barrier, run a thread at a time. */
import { accessSiteOf, LOCAL, type BlockTrace, type TracedVariable } from '../../../core/profile/block-trace';
import type { Profile } from '../../../core/profile/profile';

export function variable(name, space, length, elementSlots = 1): TracedVariable {
  return { name, space, scalar: 'u32', length, elementSlots, shape: [length / elementSlots] };
}

/** The term that joins what a thread has read since its last write. */
function termOf(count, operator, value) {
  const type = 'u32';
  const operation = (name, ...operands) => ({ kind: 'operation', operator: name, type, operands });
  const leaves = Array.from({ length: count }, (_, at) => ({ kind: 'variable', type, address: 4 * at }));
  if (count === 0)
    return value === undefined ? { kind: 'given', name: 't' } : { kind: 'constant', text: `${value}` };
  const terms = operator === 'squares' ? leaves.map((leaf) => operation('*', leaf, leaf)) : leaves;
  return terms.reduce((a, b) => operation(operator === 'squares' ? '+' : operator, a, b));
}

/** A write's value is taken to be the `operator`, by default the sum, of what its thread has read since its last. */
export function simulate(threads: number, variables: TracedVariable[], kernel): BlockTrace {
  const memory = variables.map(({ length, space }) => new Float64Array(space === 'workgroup' ? length : 0));
  const sites = [];
  const entries = [];
  const snapshots = [];
  const ids = new Map();
  const copy = () => memory.map((slots) => slots.slice());

  const start = (thread) => {
    let held = 0;
    const log = (site, variable, offset, words, key = '') => {
      const numbers = words.map((_, at) => ({ type: 'u32', offset: 4 * at }));
      const id = JSON.stringify(site) + key;
      if (!ids.has(id)) ids.set(id, sites.push({ slot: 0, numbers, ...site }) - 1);
      entries.push({ thread, interval: snapshots.length, site: ids.get(id), variable, offset, words });
      return ids.get(id);
    };
    // `part` tells apart two reads on one line.
    const touch = (site, name, index, valueAt, part?) => {
      const id = variables.findIndex((candidate) => candidate.name === name);
      const width = variables[id].elementSlots;
      const words = [valueAt(memory[id], index * width)].flat();
      return [
        log({ ...site, variable: id, byteLength: 4 * width }, id, 4 * index * width, words, part),
        words,
      ];
    };
    const taken = (operator?, value?) => [termOf([held, (held = 0)][0], operator ?? '+', value)];
    return kernel({
      t: thread,
      read(name, index, line, part) {
        const valueAt = (slots, slot) => (slots.length > 0 ? (slots[slot] ?? 0) : (index * 7) % 10);
        const [site, [value]] = touch({ kind: 'read', line }, name, index, valueAt, part);
        log(
          {
            kind: 'set',
            line,
            address: 4 * held++,
            byteLength: 4,
            terms: [{ kind: 'result', site, part: 0 }],
          },
          LOCAL,
          4 * held - 4,
          [value],
        );
        return value;
      },
      write(name, index, value, line, operator?) {
        touch({ kind: 'write', line, terms: taken(operator) }, name, index, (slots, slot) => {
          if (slot >= 0 && slot < slots.length) slots.set([value].flat(), slot);
          return value;
        });
      },
      add(name, index, value, line) {
        let before = 0;
        const [of] = touch(
          { kind: 'update', line, atomic: true, operation: 'add', terms: taken('+', value) },
          name,
          index,
          (slots, slot) => {
            if (slots.length > 0) slots[slot] = (before = slots[slot]) + value;
            return value;
          },
        );
        log({ kind: 'outcome', line, of }, LOCAL, 0, [before, before + value]);
      },
    });
  };

  const running = Array.from({ length: threads }, (_, thread) => start(thread));
  for (;;) {
    const [first] = running.map((thread) => thread.next());
    if (first.done) break;
    snapshots.push({ line: first.value, memory: copy() });
  }
  const columns = ['thread', 'interval', 'site', 'variable', 'offset'].map((name) => [
    name,
    Uint32Array.from(entries, (entry) => entry[name]),
  ]);
  const log = {
    ...Object.fromEntries(columns),
    words: Uint32Array.from(entries.flatMap(({ words }) => words)),
  };
  return {
    pass: 0,
    block: 0,
    threads,
    variables,
    sites,
    log,
    snapshots,
    final: { line: 99, memory: copy() },
  };
}

const PAIRINGS = {
  sequential: (t, round, threads) =>
    t < threads >> (round + 1) ? [t, t + (threads >> (round + 1))] : undefined,
  divergent: (t, round) => (t % (2 << round) === 0 ? [t, t + (1 << round)] : undefined),
  strided: (t, round, threads) =>
    t * (2 << round) < threads ? [t * (2 << round), t * (2 << round) + (1 << round)] : undefined,
};

export function reduction(
  threads,
  pairing = 'sequential',
  { barriers = true, chunked = false, stores = false } = {},
) {
  const variables = [
    variable('input', 'storage', 0),
    variable('sums', 'workgroup', threads),
    variable('total', 'storage', 0),
  ];
  return simulate(threads, variables, function* ({ t, read, write, add }) {
    let sum = 0;
    for (let k = 0; k < 4; k++) sum += read('input', chunked ? t * 64 + k : t + k * threads, 3) ** 2;
    write('sums', t, sum, 4, 'squares');
    yield 5;
    for (let round = 0; 1 << round < threads; round++) {
      const pair = PAIRINGS[pairing](t, round, threads);
      if (pair) write('sums', pair[0], read('sums', pair[0], 7) + read('sums', pair[1], 7, 1), 7);
      if (barriers) yield 8;
    }
    if (t === 0) (stores ? write : add)('total', 0, read('sums', 0, 10), 10);
  });
}

/** Hillis and Steele's scan, with a barrier between each read and its write. */
export function scan(threads) {
  return simulate(
    threads,
    [variable('sums', 'workgroup', threads), variable('out', 'storage', 0)],
    function* ({ t, read, write }) {
      write('sums', t, t + 1, 1);
      yield 2;
      for (let offset = 1; offset < threads; offset *= 2) {
        const left = t >= offset ? read('sums', t - offset, 3) : 0;
        yield 4;
        if (t >= offset) write('sums', t, read('sums', t, 5) + left, 5);
        yield 6;
      }
      write('out', t, read('sums', t, 7), 7);
    },
  );
}

export function transpose(side, padding) {
  const pitch = side + padding;
  const variables = [
    variable('a', 'storage', 0),
    { ...variable('tile', 'workgroup', side * pitch), shape: [side, pitch] },
    variable('b', 'storage', 0),
  ];
  return simulate(side * side, variables, function* ({ t, read, write }) {
    const [x, y] = [t % side, Math.floor(t / side)];
    write('tile', y * pitch + x, read('a', y * 1024 + x, 1), 1);
    yield 2;
    write('b', y * 1024 + x, read('tile', x * pitch + y, 3), 3);
  });
}

export function profileOf(trace: BlockTrace, parts: Partial<Profile> = {}): Profile {
  const passes = [{ name: 'main', blocks: [4, 1, 1], threads: [trace.threads, 1, 1] }];
  return { kind: 'profile', title: 'Simulated', origin: 'run', passes, traces: [trace], notes: [], ...parts };
}

/** Four blocks that store their sums, and a second kernel of one block that folds those. */
export function twoKernels(threads, secondThreads): Profile {
  const profile = combined(reduction(threads, 'sequential', { stores: true }), 'second-pass');
  const second = reduction(secondThreads, 'sequential', { stores: true });
  second.variables[0].name = 'total';
  second.variables[2].name = 'result';
  profile.passes.push({ name: 'second', blocks: [1, 1, 1], threads: [secondThreads, 1, 1] });
  profile.traces.push({ ...second, pass: 1 });
  return profile;
}

/** A profile of four blocks whose results are joined `by` some means; the traced one comes first. */
export function combined(trace: BlockTrace, by = 'atomic'): Profile {
  const partials = Float64Array.of(trace.final.memory[1][0], 10, 20, 30);
  return profileOf(trace, { combination: { by, per: 'block', partials, total: String(partials[0] + 60) } });
}

/** A reduction whose blocks each write a value. `placeOf` gives the element written, and what it held in the end. */
export function withWrites(trace: BlockTrace, values: number[], placeOf): Profile {
  const { variables } = trace;
  const sites = [
    accessSiteOf(
      trace.sites.find((site) => site.variable === 2),
      2,
      variables[2],
    ),
  ];
  const places = values.map((value, block) => placeOf(block, value));
  const log = {
    ...{ pass: 0, variables, sites, complete: true },
    block: Uint32Array.from(values.keys()),
    thread: new Uint32Array(values.length),
    site: new Uint32Array(values.length),
    index: Uint32Array.from(places, ([index]) => index),
    value: Float64Array.from(values),
    after: Float64Array.from(places, ([, after]) => after),
  };
  return profileOf(trace, { writes: [log] });
}
