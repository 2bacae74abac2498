import fc from 'fast-check';
import { expect, test } from 'vitest';
import { profileJson } from '../../../renderer/cli/report/profile-json';
import { barsOf, open, recorded } from './files';
import { check, checkDamagedBytes, launches, origins } from './properties';

const LAYOUTS = [
  (readings) => readings.join('\n'),
  (readings) => `clock\r\n${readings.join('\r\n')}\r\n`,
  (readings) => readings.join(' '),
  (readings) => `[${readings.join(', ')}]`,
  (readings) => JSON.stringify(readings.map(String), undefined, 1),
];
const layouts = fc.constantFrom(...LAYOUTS);
const readingsOf = (bars, origin) => [2, 3].flatMap((side) => bars.map((bar) => origin + BigInt(bar[side])));

test("example 16's array from an H100 gives durations, and warns against a span", () => {
  const rows = recorded('example16.csv').toString().trim().split('\n').slice(1);
  const column = (at) => rows.map((row) => BigInt(row.split(',')[at]) % 2n ** 32n);
  const { timeline, findings } = profileJson(open(`${column(4)}\n${column(5)}\n`));
  expect(timeline).toMatchObject({
    unit: 'cycles',
    blocks: 16,
    span: undefined,
    durations: { max: 11701 },
  });
  expect(findings.map(({ id }) => id)).toContain('unaligned-clocks');
});

test('durations survive a 32-bit wrap, printed signed or unsigned', () => {
  const nearWrap = fc
    .tuple(fc.constantFrom(2n ** 31n, 2n ** 32n), fc.bigInt(0n, 1_200_000n))
    .map(([wrap, before]) => wrap - before);
  const printed = fc.constantFrom(BigInt.asIntN, BigInt.asUintN);
  const property = fc.property(launches(1), nearWrap, printed, layouts, (bars, origin, print, layout) => {
    const readings = readingsOf(bars, origin).map((reading) => print(32, reading));
    expect(barsOf(open(layout(readings)))).toEqual(
      bars.map(([, block, start, end]) => [0, block, 0, end - start]),
    );
  });
  check(property);
});

test('readings in ns keep every digit, and their overlap', () => {
  const property = fc.property(launches(1), origins, layouts, (bars, origin, layout) => {
    expect(barsOf(open(layout(readingsOf(bars, origin)), 'ns'))).toEqual(bars.map((bar) => bar.slice(0, 4)));
  });
  check(property);
});

test.each([
  ['1\n2\n3\n', /3 numbers, an odd count/],
  ['10 20 5 30', /Block 0 would end before it starts/],
  ['x,y\n1,3\n2,4\n', /header such as block,start,end/],
  ['[10, 20, 30, 4', /cut short/],
  ['clock\nn/a\n2\n3\n4\n', /line 2: "n\/a" is not a number/],
  ['1\nNaN\n3\n4\n', /line 2: "NaN" is not a number/],
])('%j is refused', (text, message) => expect(() => open(text)).toThrow(message));

test('damaged arrays', () =>
  checkDamagedBytes(...LAYOUTS.map((layout) => layout([4294967000, 4294967100, 11000, 12000]))));
