import { describe, expect, it } from 'vitest';
import { flowOf } from '../../core/profile/flow/block-flow';
import { iota, story, traced } from './traced';

const DATA = '@group(0) @binding(0) var<storage, read_write> data: array<u32>;';

/** A kernel of one line of declarations and a body, in which `t` is the thread. */
function kernel(declarations, body, threads = 4) {
  return `${declarations} ${DATA}
@compute @workgroup_size(${threads}) fn main(@builtin(local_invocation_index) t: u32) { _ = &data;
${body}
}`;
}

const reduction = (load = 'partial[t] += data[i];') => `${DATA}
@group(0) @binding(1) var<storage, read_write> total: atomic<u32>;
override THREADS = 256u;
var<workgroup> partial: array<u32, THREADS>;
@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) t: u32, @builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
  for (var i = id.x; i < arrayLength(&data); i += grid.x * THREADS) { ${load} }
  workgroupBarrier();
  for (var offset = THREADS / 2; offset > 0; offset /= 2) {
    if t < offset { partial[t] += partial[t + offset]; }
    workgroupBarrier();
  }
  if t == 0 { atomicAdd(&total, partial[0]); }
}`;

const memory = (snapshot, variable = 0) => [...snapshot.memory[variable]];

describe('snapshots', () => {
  it('hold the chosen block of a reduction after each barrier', async () => {
    const options = { blocks: [2, 1, 1], block: 1, overrides: { THREADS: 4 }, data: { data: iota(8) } };
    const { trace } = await traced(reduction(), options);
    expect(trace.snapshots.map((each) => [each.line, memory(each)])).toEqual([
      [8, [4, 5, 6, 7]],
      [11, [10, 12, 6, 7]],
      [11, [22, 12, 6, 7]],
    ]);
    expect([trace.final.line, memory(trace.final)]).toEqual([14, [22, 12, 6, 7]]);
    expect(story(trace, 1).join(' ')).toBe(
      'read partial[1] read data[5] write partial[1] | read partial[1] read partial[3] write partial[1]',
    );
    expect(story(trace, 0).slice(-2)).toEqual(['read partial[0]', 'update total[0]']);
    expect(trace.capped).toBeUndefined();
  });

  it('follow the barriers that order workgroup memory, in helpers and in the header of a loop', async () => {
    const code = kernel(
      'var<workgroup> count: u32; fn sync() { workgroupBarrier(); }',
      `if t == 0 { count = 2; }
      let rounds = workgroupUniformLoad(&count);
      for (var i = 0u; i < rounds; workgroupBarrier()) { i++; if t == 0 { count++; } sync(); storageBarrier(); }`,
    );
    const { trace } = await traced(code);
    expect(trace.snapshots.map((each) => `${each.line}: ${memory(each)}`)).toEqual([
      '4: 2',
      '1: 3',
      '5: 3',
      '1: 4',
      '5: 4',
    ]);
  });

  it('flatten structs, matrices and nested arrays of every scalar', async () => {
    const code = kernel(
      `struct Cell { sum: vec3f, sign: i32, seen: bool, hits: atomic<i32> }
      var<workgroup> cells: array<array<Cell, 2>, 2>; var<workgroup> turn: mat2x2f;`,
      `let cell = &cells[t / 2][t % 2];
      (*cell).sum.y = f32(t) + 0.5; cell.sign = -i32(t); cell.seen = t == 3; atomicSub(&cell.hits, 7);
      if t == 1 { turn[t][0] = 9; }`,
    );
    const { trace } = await traced(code);
    expect(trace.variables[0]).toMatchObject({ length: 24, elementSlots: 6, shape: [2, 2], scalar: 'f32' });
    expect(memory(trace.final).slice(18)).toEqual([0, 3.5, 0, -3, 1, -7]);
    expect(memory(trace.final, 1)).toEqual([0, 0, 9, 0]);
    expect(story(trace, 1)).toEqual([
      'write cells[7]',
      'write cells[9]',
      'write cells[10]',
      'update cells[11]',
      'write turn[2]',
    ]);
  });
});

describe('the access log of thread 1', () => {
  const SHARED = 'var<workgroup> s: array<u32, 8>;';
  it.each([
    ['increments', SHARED, 's[t]++; s[t + 4]--;', 'read s[1], write s[1], read s[5], write s[5]'],
    ['an index that is itself a read', SHARED, 's[data[t + 2]] = 1;', 'read data[3], write s[3]'],
    [
      'signed and constant indices',
      `${SHARED} const K = 2;`,
      's[i32(t)] = s[K + 4] + s[0x7];',
      'read s[6], read s[7], write s[1]',
    ],
    [
      'indices with side effects',
      'var<workgroup> m: array<array<u32, 4>, 4>; var<private> calls: u32; fn next() -> u32 { calls++; return calls; }',
      'if t == 1 { m[next()][next()] += 1; data[0] = m[next()][next() - 4]; data[1] = calls; }',
      'read m[6], write m[6], read m[12], write data[0], write data[1]',
    ],
    [
      'an index that changes afterwards',
      SHARED,
      'var i = t; let p = &s[i]; i += 4; *p = i; let q = p; s[i] = *q;',
      'write s[1], read s[1], write s[5]',
    ],
    ['short circuits', SHARED, 'if (t == 0 && s[0] > 0) || s[1] > 0 { return; }', 'read s[1]'],
    ['an index past the end', SHARED, 's[t + 4] = select(0u, s[t - 2], false);', 'read s[-1], write s[5]'],
    [
      'an index outside its row',
      'var<workgroup> m: array<array<u32, 4>, 2>;',
      'm[0][t] = select(0u, m[1][t - 2] + m[0][t + 4] + m[t << 30][0], false);',
      // Only the outermost index is kept when it is out of range. A huge one stays far outside.
      'read m[536854528], write m[1]',
    ],
    [
      'an index before a buffer',
      '',
      'data[t] = select(0u, data[i32(t) - 2], false);',
      'read data[-1], write data[1]',
    ],
    [
      'vectors and swizzles',
      '@group(0) @binding(1) var<storage> v: array<vec4u>; @group(0) @binding(2) var<storage> w: array<vec3u>;',
      'data[t] = v[t].w + dot(v[2], v[t].xxyy) + v[t].wz.x + w[t][t] + (v[t]).g;',
      'read v[7], read v[8+4], read v[4+2], read v[7], read w[5], read v[5], write data[1]',
    ],
    [
      'structs in storage',
      'struct Item { id: u32, at: vec2u } struct List { n: u32, items: array<Item> } @group(0) @binding(1) var<storage, read_write> list: List;',
      'var item = list.items[t]; item.id += list.n; list.items[t].at.y = item.id;',
      'read list[6+4], read list[0], write list[9]',
    ],
    [
      'atomics',
      'var<workgroup> a: array<atomic<u32>, 4>;',
      'atomicStore(&a[t], 5); let old = atomicCompareExchangeWeak(&a[t], 9, data[t]).old_value; data[t] = atomicMax(&a[t], old) + atomicLoad(&a[t]);',
      'write a[1], read data[1], update a[1], update a[1], read a[1], write data[1]',
    ],
    [
      'pointer parameters',
      `${SHARED} var<workgroup> r: array<u32, 8>; alias Slots = ptr<workgroup, array<u32, 8>>;
      fn bump(p: ptr<workgroup, u32>, by: ptr<function, u32>,) { *p += *by; }
      fn at(slots: Slots, i: u32) { var by = 2u; bump(&slots[i], &by); }
      fn last(p: ptr<storage, array<u32>, read_write>) -> u32 { return (*p)[arrayLength(p) - 1]; }
      fn unreached() { var by = 1u; bump(&s[0], &by); }`,
      'at(&s, t); at(&r, t + 4); data[t] = last(&data);',
      'read s[1], write s[1], read r[5], write r[5], read data[1023], write data[1]',
    ],
    [
      'pointers across a barrier, under the names of other variables',
      `var<workgroup> a: array<array<u32, 4>, 2>; var<workgroup> b: array<array<u32, 4>, 2>;
      fn turn(a: ptr<workgroup, array<u32, 4>>, b: u32) -> u32 { a[b] = b; workgroupBarrier(); return a[3 - b]; }`,
      'let row = &b[data[1]]; _ = turn(row, t); _ = turn(&a[0], t);',
      'read data[1], write b[5], |, read b[6], write a[1], |, read a[2]',
    ],
    [
      'the header of a loop',
      SHARED,
      'for (s[t] = 0; s[t] < 1; s[t]++) { let t = 7; continue; }',
      'write s[1], read s[1], read s[1], write s[1], read s[1]',
    ],
    [
      'a write after a barrier within its own value',
      `${SHARED} fn later() -> u32 { workgroupBarrier(); return 1; }`,
      's[t] += later();',
      'read s[1], |, write s[1]',
    ],
    [
      'locals that hide a variable',
      SHARED,
      '{ var s = array(s[t], 2); s[1] = s[0]; } s[t] = 1;',
      'read s[1], write s[1]',
    ],
    [
      'names like the instrumenter’s, and like the language’s',
      'var<workgroup> gf_log: array<u32, 4>; var<workgroup> at: u32; const gf0_thread = 1; fn arrayLength(site: u32) -> u32 { return site; } override select = 1u;',
      '/* gf_log[0] = 1; /* nested */ workgroupBarrier(); */ let array = select; gf_log[t] = arrayLength(array) + gf0_thread + at;',
      'read at[0], write gf_log[1]',
    ],
  ])('follows %s', async (_, declarations, body, expected) => {
    const { trace } = await traced(kernel(declarations, body));
    expect(story(trace, 1).join(', ')).toBe(expected);
  });
});

it.each([
  ['s[t * W + 1] = s[(2 + W * t)];', [8, 9]],
  ['let at = t * W + 1; s[at] = 1;', [8, 9]],
  ['s[t * W] = s[t];', [72]],
  ['s[2 * t] = s[2 * t + 1];', [72]],
])('a flat array indexed as %s has the shape %j', async (body, shape) => {
  const { trace } = await traced(kernel('override W = 9u; var<workgroup> s: array<u32, 8 * W>;', body));
  expect(trace.variables[0].shape).toEqual(shape);
});

describe('launches', () => {
  it('keeps the ids of a 3-D launch, with builtins in a struct, several groups and an early return', async () => {
    const code = `struct Ids { @builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u }
      @group(3) @binding(0) var<storage, read_write> cells: array<u32>;
      @group(0) @binding(0) var<uniform> base: vec4u;
      var<workgroup> seen: array<u32, 8>;
      @compute @workgroup_size(2, 2, 2) fn main(ids: Ids, @builtin(local_invocation_index) t: u32) {
        seen[t] = 1;
        workgroupBarrier();
        if ids.id.x % 2 == 1 { return; }
        let size = ids.grid * 2;
        cells[ids.id.x + size.x * (ids.id.y + size.y * ids.id.z)] = base.w;
      }`;
    const { trace } = await traced(code, { blocks: [3, 2, 2], block: 11 });
    expect(trace.threads).toBe(8);
    expect(story(trace, 6)).toEqual(['write seen[6]', '|', `write cells[${4 + 6 * (3 + 4 * 3)}]`]);
    expect(story(trace, 7)).toEqual(['write seen[7]']);
  });

  it('keeps a read-only buffer uniform, so that it may bound a loop of barriers', async () => {
    const code = `@group(0) @binding(0) var<storage> rounds: array<u32>;
      @compute @workgroup_size(4) fn main(@builtin(workgroup_id) block: vec3u) {
        if rounds[block.x] == 0 { return; }
        for (var i = 0u; i < rounds[block.x]; i++) { workgroupBarrier(); }
      }`;
    const { trace } = await traced(code, { blocks: [4, 1, 1], block: 3 });
    expect(trace.snapshots).toHaveLength(3);
  });
});

describe('subgroup steps', () => {
  it('record each execution with the offers of its lanes', async () => {
    const code = `enable subgroups; ${DATA}
      @compute @workgroup_size(128) fn main(@builtin(local_invocation_index) t: u32, @builtin(subgroup_size) size: u32) {
        var pair = vec2(-f32(t), 1) * 0.5;
        let sum = subgroupAdd(data[t] & 0xffff);
        for (var i = 0; i < 2; i++) { pair = subgroupMax(pair); }
        data[t] = sum + subgroupBallot(t > 0).x + subgroupBroadcast(1u, 0) * u32(subgroupElect());
        if t == 0 { data[200] = size; }
      }`;
    const { trace, output } = await traced(code);
    const size = output.data[200];
    const results = flowOf(trace).nodes.filter(({ kind, thread }) => kind === 'exchange' && thread === 127);
    expect(
      results
        .map(({ site }) => `${site.line} ${site.operation}`)
        .filter((text, at, all) => text !== all[at - 1]),
    ).toEqual(['4 subgroupAdd', '5 subgroupMax', '6 subgroupBallot', '6 subgroupBroadcast']);
    const [add, max, , again] = results;
    expect(add.operands.map(({ value }) => value)).toEqual([...iota(128)].slice(-size));
    expect(add.value).toBe((size * (255 - size)) / 2);
    expect([max, again].map(({ operands }) => operands.at(-1).value)).toEqual([-63.5, -(128 - size) / 2]);
  });
});

describe('long loops', () => {
  it('keep the beginning of 50,000 reads by one thread, and the write after them', async () => {
    const code = kernel(
      '',
      'var sum = 0u; for (var i = 0; i < 50000; i++) { sum += data[i]; } data[0] = sum;',
      1,
    );
    const { trace } = await traced(code, { data: { data: iota(50_000) } });
    expect(story(trace, 0).slice(-2)).toEqual(['read data[4095]', 'write data[0]']);
    expect(trace.capped).toContain('first 16,384 steps');
  });

  it('never crowd out the tree that follows', async () => {
    const { trace, byteLength } = await traced(reduction(), { data: { data: iota(256 * 4096) } });
    expect(trace.snapshots).toHaveLength(9);
    const [first, last] = [story(trace, 0), story(trace, 255)];
    expect(first.indexOf('|')).toBe(last.length);
    expect(last).toContain('read data[511]');
    expect(first.slice(-6).join(' ')).toBe(
      'read partial[0] read partial[1] write partial[0] | read partial[0] update total[0]',
    );
    expect(byteLength).toBeLessThan(8e6);
  });

  it('keep all of a fold that thread 0 does alone', async () => {
    const body =
      's[t] = t; workgroupBarrier(); if t == 0 { for (var i = 1; i < 256; i++) { s[0] += s[i]; } }';
    const { trace } = await traced(kernel('var<workgroup> s: array<u32, 256>;', body, 256));
    expect(story(trace, 0)).toContain('read s[255]');
    expect(trace.capped).toBeUndefined();
  });

  it.each([
    ['barriers', 's[t] += 1;', 128],
    ['accesses', 'for (var k = 0; k < 30; k++) { s[t] += 1; }', 14],
  ])('end on a whole stage when there are too many %s', async (_, work, stages) => {
    const body = `for (var i = 0; i < 200; i++) { ${work} workgroupBarrier(); }`;
    const { trace } = await traced(kernel('var<workgroup> s: array<u32, 256>;', body, 256));
    expect(trace.snapshots).toHaveLength(stages);
    expect(trace.log.interval.at(-1)).toBe(stages - 1);
    expect(story(trace, 255)).toHaveLength(story(trace, 0).length);
    expect(trace.capped).toContain(`ends at barrier ${stages} of 200`);
  });
});
