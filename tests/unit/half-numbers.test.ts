import { expect, test } from 'vitest';
import { readNpy } from '../../core/data/npy';
import { halfBits, numberAt, numberFromBits, setNumber } from '../../core/profile/numbers';

test.each([
  ['f16', 0x7bff],
  ['bf16', 0x7f7f],
] as const)('a double is rounded to %s once, with ties to even', (type, largest) => {
  const wrong = Array.from({ length: largest }, (_, bits) => bits).filter((bits) => {
    const tie = (numberFromBits(type, bits) + numberFromBits(type, bits + 1)) / 2;
    const got = [tie * (1 - 2 ** -40), tie, -tie * (1 + 2 ** -40)].map((value) => halfBits(type, value));
    return got.join() !== [bits, bits + (bits & 1), 0x8001 + bits].join();
  });
  expect(wrong).toEqual([]);
  expect([1e300, NaN].map((value) => halfBits(type, value))).toEqual([largest + 1, 0x7fff]);
});

test.each([
  ['bf16', 3.14159, 3.140625],
  ['f16', 0.1, 0.0999755859375],
  ['i8', -3, -3],
  ['i64', -(2 ** 40), -(2 ** 40)],
] as const)('%s holds %d as %d', (type, given, held) => {
  const view = new DataView(new ArrayBuffer(10));
  setNumber(view, 2, type, given);
  expect(numberAt(view, 2, type)).toBe(held);
});

test.each([
  ['<f2', 'f16', [0x3e00, 0xc000]],
  ['<V2', 'bf16', [0x3fc0, 0xc000]],
])('a .npy of %s is %s', (descr, type, bits) => {
  const header = `{'descr': '${descr}', 'fortran_order': False, 'shape': (2,), }\n`;
  const start = Buffer.from(`\x93NUMPY\x01\0${String.fromCharCode(header.length)}\0${header}`, 'latin1');
  const array = readNpy(Buffer.concat([start, new Uint8Array(Uint16Array.from(bits).buffer)]));
  expect([array.type, array.at(0), array.at(1)]).toEqual([type, 1.5, -2]);
});
