import { describe, expect, test } from 'vitest';
import { isWarpOp, orderOf, valuesOf, type SsaGraph } from '../../../core/cuda/lowering/graph';
import { markScheduling } from '../../../core/cuda/lowering/lockstep';
import { spaceFinder } from '../../../core/cuda/lowering/pointers';
import { printGraph } from '../../../core/cuda/lowering/print';
import { promote } from '../../../core/cuda/lowering/promote';
import { simplify } from '../../../core/cuda/lowering/simplify';
import { unroll } from '../../../core/cuda/lowering/unroll';
import { verifyGraph } from '../../../core/cuda/lowering/verify';
import { after, graph, readGraph } from './graphs';

/** One block, from its lines. */
const straight = (...lines: string[]) => ['b0:', ...lines, 'return'].join('\n');

/** A loop that runs `body` while `%i` is below `end`. */
const loop = (end: string, body: string) => `
  b0:
    jump b1
  b1: from b0, b2
    %i = i32 phi 0, %next
    %more = i1 slt %i, ${end}
    branch %more, b2, b3
  b2: from b1
    ${body}
    %next = i32 add %i, 1
    jump b1
  b3: from b1
    return`;

test('a graph is printed as it was read', () => {
  const text = [
    'b0:',
    '  %0 = i1 ult thread, argument1',
    '  branch %0, b1, b2',
    'b1: from b0',
    '  %1 = f32 atomic.add.f32 &shared, f32 0.5',
    '  store.volatile argument0, i8 255',
    '  jump b2',
    'b2: from b0, b1',
    '  %2 = f32 phi f32 0, %1',
    '  return',
  ].join('\n');
  expect(printGraph(readGraph(text))).toBe(text);
});

test.each([
  ['add has the types i32 i32 i64', straight('%a = i32 add thread, i64 1')],
  ['zext has the types i8 i32', straight('%a = i8 zext thread')],
  ['call has no callee', straight('%a = i32 call thread')],
  ['add uses a value that is not defined', straight('%a = i32 add %b, 1', '%b = i32 add thread, 1')],
  [
    'b3: store uses a value that is not defined',
    loop('4', 'barrier').replace('return', 'store 0, %next\nreturn'),
  ],
  ['b1 has a phi that does not suit', loop('4', 'barrier').replace('phi 0, %next', 'phi 0')],
  ['b1 has an edge that its other end does not know', loop('4', 'barrier').replace('b3: from b1', 'b3:')],
])('the verifier finds that %s', (message, text) => {
  expect(() => verifyGraph('a pass', readGraph(text))).toThrow(message);
});

describe('simplify', () => {
  test('computes a float’s sum as a float, though C widened it', () => {
    const load = '%x = f32 load argument0';
    const widened = ['%d = i64 fpext %x', '%e = i64 fadd %d, %d', '%y = f32 fptrunc %e'];
    expect(after(simplify, straight(load, ...widened, 'store argument0, %y'))).toBe(
      graph(straight(load, '%y = f32 fadd %x, %x', 'store argument0, %y')),
    );
  });

  test('repeats a load only after something may have changed it', () => {
    const loads = ['%a = i32 load argument0', '%b = i32 load argument0', 'store argument1, %b'];
    const again = ['%c = i32 load argument0', 'store argument1, %c'];
    expect(after(simplify, straight(...loads, ...again))).toBe(
      graph(straight('%a = i32 load argument0', 'store argument1, %a', ...again)),
    );
  });

  test('makes a select of a short branch', () => {
    const branching = `
      b0:
        %odd = i1 trunc thread
        branch %odd, b1, b2
      b1: from b0
        %twice = i32 shl thread, 1
        jump b2
      b2: from b0, b1
        %v = i32 phi 7, %twice
        store argument0, %v
        return`;
    expect(after(simplify, branching)).toBe(
      graph(
        straight(
          '%odd = i1 trunc thread',
          '%twice = i32 shl thread, 1',
          '%v = i32 select %odd, %twice, 7',
          'store argument0, %v',
        ),
      ),
    );
  });
});

describe('promote', () => {
  test('makes values of a variable that is written in halves and read whole', () => {
    const halves = [
      'store &pair, thread',
      '%at = i32 offset &pair, 4',
      'store %at, 9',
      '%v = i64 load &pair',
    ];
    expect(after(promote, straight(...halves, 'store argument0, %v'))).toBe(
      graph(straight('%v = i64 pair thread, 9', 'store argument0, %v')),
    );
  });

  test('leaves an array whose index varies', () => {
    const text = straight(
      'store &array, 1',
      '%at = i32 offset &array, thread',
      '%v = i32 load %at',
      'store argument0, %v',
    );
    expect(after(promote, text)).toBe(graph(text));
  });
});

describe('unroll', () => {
  const unrolled = (each: SsaGraph) => unroll(each, ({ op }) => op === 'barrier');

  test('repeats a loop of a known length', () => {
    expect(after(unrolled, loop('3', 'store argument0, %i'))).toBe(
      graph(straight(...[0, 1, 2].map((i) => `store argument0, ${i}`))),
    );
  });

  test.each([loop('argument1', 'store argument0, %i'), loop('3', 'barrier')])(
    'leaves other loops',
    (text) => {
      expect(after(unrolled, text)).toBe(graph(text));
    },
  );

  test('keeps warp operations in their order', () => {
    const text = loop('3', 'sync 0\nsync %i').replace('return', 'sync 0\nreturn');
    const orders = valuesOf(unrolled(readGraph(text)))
      .filter(isWarpOp)
      .map(orderOf);
    expect(new Set(orders).size).toBe(7);
    expect(orders).toEqual(orders.toSorted((a, b) => a - b));
  });
});

describe('markScheduling', () => {
  const marked = (each: SsaGraph) => markScheduling(each, spaceFinder(each));

  test('keeps lanes in step between volatile reads and writes', () => {
    const reads = ['%a = i32 load.volatile &shared', '%b = i32 load.volatile argument0'];
    const write = 'store.volatile &shared, %b';
    expect(after(marked, straight(...reads, write))).toBe(
      graph(straight('sync.volatile 0', ...reads, 'sync.volatile 0', write)),
    );
  });

  test('lets others run in a loop that waits on a flag, and not in one that takes work from a counter', () => {
    expect(
      after(
        marked,
        loop('%end', 'barrier').replace('%more =', '%end = i32 load.volatile argument0\n%more ='),
      ),
    ).toContain('yield');
    expect(
      after(
        marked,
        loop('%end', 'barrier').replace('%more =', '%end = i32 atomic.add.u32 argument0, 1\n%more ='),
      ),
    ).not.toContain('yield');
  });
});
