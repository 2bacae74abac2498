import { describe, expect, test } from 'vitest';
import { fuse, lowerFloats } from '../../../core/cuda/lowering/floats';
import { isWarpOp, orderOf, valuesOf, type SsaGraph } from '../../../core/cuda/lowering/graph';
import { markScheduling } from '../../../core/cuda/lowering/lockstep';
import { spaceFinder } from '../../../core/cuda/lowering/pointers';
import { printGraph } from '../../../core/cuda/lowering/print';
import { promote } from '../../../core/cuda/lowering/promote';
import { findQueuedSums } from '../../../core/cuda/lowering/queued-sums';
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

  test('keeps 64-bit operations narrow where they are proved to fit', () => {
    const wide = [
      '%t = i64 zext thread',
      '%n = i64 zext argument1',
      '%p = i64 mul %t, i64 8',
      '%q = i64 udiv %n, %p',
    ];
    const narrow = ['%p = i32 mul thread, 8', '%n = i32 udiv argument1, %p', '%q = i64 zext %n'];
    const store = 'store argument0, %q';
    expect(after(simplify, straight(...wide, store))).toBe(graph(straight(...narrow, store)));
    const overflowing = straight('%n = i64 zext argument1', '%q = i64 add %n, i64 1', store);
    expect(after(simplify, overflowing)).toBe(graph(overflowing));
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

  test('takes four trips at a time where a loop only loads, by a step that no driver unrolls', () => {
    const searching = loop('argument1', '%v = i32 load %i\n%more2 = i32 add %sum, %v')
      .replace('%more =', '%sum = i32 phi 0, %more2\n%more =')
      .replace('return', 'store argument0, %sum\nreturn');
    const loads = (text: string) => after(unrolled, text).match(/ load /g)!.length;
    expect([loads(searching), loads(searching.replace('%i, 1', '%i, 32'))]).toEqual([1, 5]);
  });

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

describe('floats', () => {
  const loads = ['%a = f32 load argument0', '%b = f32 load argument1'];
  const computing = (...lines: string[]) => straight(...loads, ...lines, 'store argument2, %r');
  const lowered = (each: SsaGraph) =>
    lowerFloats(each, { threads: [1, 1, 1], dynamicSharedBytes: 0, addresses: [], limits: {} });

  test('a product is fused with a sum unless it is needed itself', () => {
    expect(after(fuse, computing('%p = f32 fmul %a, %b', '%r = f32 fsub %b, %p'))).toBe(
      graph(computing('%n = f32 fneg %a', '%r = f32 fma %n, %b, %b')),
    );
    const stored = computing('%p = f32 fmul %a, %b', 'store argument3, %p', '%r = f32 fsub %b, %p');
    expect(after(fuse, stored)).toBe(graph(stored));
  });

  test('what a shader compiler would cancel is hidden from it, and a plain sum is not', () => {
    expect(after(lowered, computing('%s = f32 fadd %a, %b', '%r = f32 fsub %s, %a'))).toBe(
      graph(computing('%s = f32 fadd %a, %b', '%h = f32 call.f32_opaque %s', '%r = f32 fsub %h, %a')),
    );
    const plain = computing('%s = f32 fadd %a, %b', '%c = f32 load argument3', '%r = f32 fadd %s, %c');
    expect(after(lowered, plain)).toBe(graph(plain));
  });
});

test.each([
  [
    1,
    'the total is one for the launch',
    ['barrier', '%old = f32 atomic.add.f32 argument0, f32 1', 'store argument1, 0'],
  ],
  [0, 'each thread has its own', ['%old = f32 atomic.add.f32 thread, f32 1']],
  [0, 'its result is used', ['%old = f32 atomic.add.f32 argument0, f32 1', 'store argument1, %old']],
  [
    0,
    'the block may read it after a barrier',
    ['%old = f32 atomic.add.f32 argument0, f32 1', 'barrier', '%v = f32 load argument1'],
  ],
  [0, 'a fence may publish it', ['%old = f32 atomic.add.f32 argument0, f32 1', 'fence.device']],
])('%i atomic sum is queued where %s', (count, _, lines) => {
  const summing = readGraph(straight(...lines));
  expect(findQueuedSums(summing, spaceFinder(summing)).size).toBe(count);
});
