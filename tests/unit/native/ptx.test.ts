import { describe, expect, test } from 'vitest';
import { splitStride, stampPtx } from '../../../core/native/ptx';
import { fixture } from './stand-in';

const PTX = fixture('shapes.ptx');
const [LATE, LEAVING, LOOPING] = ['_Z4latePi', '_Z7leavingPi', '_Z7loopingILi100EEvPi'];

function stamped(symbol, changes = {}, ptx = PTX) {
  const kernel = { symbol, blocks: [4, 1, 1], threads: [64, 1, 1], registers: 14, ...changes };
  const result = stampPtx(ptx, [kernel], (path) => (path === '0.cu' ? 'shapes.cu' : undefined));
  const copy = (form) =>
    new RegExp(`\\.entry ${symbol}_gridfold_${form}\\([^]*?\\n {4}}\\n`).exec(result.ptx)?.[0];
  return { ...result, bars: copy('bars'), stages: copy('stages'), places: result.barriers.get(symbol) };
}

const count = (text, pattern) => text.match(pattern)?.length ?? 0;

describe('stamping PTX', () => {
  test('adds copies of one kernel, and changes nothing else', () => {
    const { ptx, bars, stages } = stamped(LEAVING);
    const squeezed = (text) => text.replace(/\s+/g, ' ');
    const added = /\.weak \.const .*|^.*\.entry \w+_gridfold_[^]*?\n {4}}\n/gm;
    expect(squeezed(ptx.replace(added, ''))).toBe(squeezed(PTX));
    expect(count(ptx, /\.entry /g)).toBe(count(PTX, /\.entry /g) + 2);
    expect(count(bars, /%globaltimer/g)).toBe(2);
    expect(bars).not.toContain('%gf_now, %clock');
    expect(count(stages, /%gf_now, %clock/g)).toBe(2 + count(stages, /bar\.sync/g));
  });

  test('every way out leads through the last stamp', () => {
    const ptx = PTX.replace(/^\tret;/gm, '\t@!%p1 ret;\n\t{ \n\texit;\n}\n\tret.uni;');
    const { bars } = stamped(LATE, {}, ptx);
    expect(count(bars, /\b(ret|exit)\b/g)).toBe(1);
    expect(bars).toContain('@!%p1 bra $gf_end;');
    expect(count(bars, /bra \$gf_end;/g)).toBe(3);
  });

  test("a barrier has the user's line, also where a library's function holds it", () => {
    const lines = (symbol) => stamped(symbol).places.map(({ source, line }) => `${source}:${line}`);
    expect(lines(LATE)).toEqual(['shapes.cu:10', 'shapes.cu:11']);
    expect(lines(LEAVING)).toEqual(Array(8).fill('shapes.cu:22'));
    expect(lines(LOOPING)).toEqual(['shapes.cu:32']);
  });

  test('a barrier of some warps ends no stage', () => {
    const { places, stages } = stamped(LEAVING, {}, PTX.replace(/bar\.sync\s+0;/g, 'bar.sync 1, 64;'));
    expect([places, stages]).toEqual([[], undefined]);
  });

  test('ids are flattened over the axes that the launch has', () => {
    expect(stamped(LATE).bars).not.toMatch(/%ctaid\.y|%tid\.y/);
    const { bars } = stamped(LATE, { blocks: [2, 1, 3], threads: [8, 8, 1] });
    expect(bars.match(/%(?:ctaid|tid)\.\w/g).slice(0, 5)).toEqual([
      '%tid.x',
      '%tid.y',
      '%ctaid.z',
      '%ctaid.y',
      '%ctaid.x',
    ]);
  });

  test('a copy may not take registers that would lower the occupancy', () => {
    expect(
      [14, 33, 255].map((registers) => /\.maxnreg (\d+)/.exec(stamped(LATE, { registers }).bars)[1]),
    ).toEqual(['32', '40', '255']);
  });

  test('in a large launch the blocks that are not split run unstamped, in the same shared memory', () => {
    expect([4096, 4097, 2 ** 22].map(splitStride)).toEqual([1, 3, 1025]);
    const [sampled, others] = stamped(LEAVING, { blocks: [5000, 1, 1] }).stages.split('$gf_others:');
    expect(count(others, /bar\.sync/g)).toBe(8);
    expect(others).not.toMatch(/gf_|^\s*\.shared/m);
    expect(count(sampled, /^\s*\.shared/gm)).toBe(1);
  });
});
