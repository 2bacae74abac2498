import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readNumbers } from '../../../core/data/numbers';
import { Failure } from '../../../core/profile/errors';

const read = (content, type = 'i32', column?, name = 'data.csv') => [
  ...readNumbers({ name, column, bytes: new Uint8Array(Buffer.from(content)) }, type),
];
const utf16 = (text) => Buffer.from(text, 'utf16le');

function npy(type, shape, values, order = 'False') {
  const header = `{'descr': '${type}', 'fortran_order': ${order}, 'shape': (${shape},), }`.padEnd(117) + '\n';
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, 'latin1'),
    Buffer.from(values.buffer),
  ]);
}

describe('text as people save it', () => {
  test.each([
    ['plain', '3\n-1\n1000\n'],
    ['a mark, CRLF, no last line end', '\ufeff3\r\n-1\r\n1000'],
    ['CR', '3\r-1\r1000\r'],
    ['UTF-16', utf16('\ufeffvalue\r\n3\r\n-1\r\n1000\r\n')],
    ['big-endian UTF-16', utf16('\ufeff3\n-1\n1000\n').swap16()],
    ['Windows-1252', Buffer.from('Größe\n3\n-1\n1000\n', 'latin1')],
    ['a title, a header, empty rows', 'Readings, May 2024\n\nvalue\n3\n\n-1\n \n1000\n\n'],
    ['a date as title', '2024-05-01\n3\n-1\n1000\n'],
    ['exponents, signs, zero fractions', '+3.0\n−1\n1e3\n'],
    ['quotes', '"value"\n"3"\n"-1"\n"1000"\n'],
    ['empty columns beside', 'Title,,\nvalue,,\n3,,\n,,\n-1,,\n1000,,\n'],
    ['an empty first column', ';Wert\n;3\n;-1\n;1000\n'],
    ['a column of labels', 'name,value\n"a,\nb",3\nc,-1\nd,1000\n'],
    ['labels with semicolons', 'name,value\n"a;b",3\n"c;d",-1\n"e;f",1000\n'],
    ["pandas' index", ',value\n0,3\n1,-1\n2,1000\n'],
    ["pandas' unnamed column", ',0\n0,3\n1,-1\n2,1000\n'],
    ['one row', '3, -1, 1000\n'],
    ['a printed list', '[3, -1,\n 1000]\n'],
    ["NumPy's printed array", 'array([   3   -1\n 1000], dtype=int32)\n'],
    ['a code fence', '```\n3\n-1\n1000\n```\n'],
    ['comments', '# made by a script\n3\n# half way\n-1\n1000\n'],
    ['decimal commas and grouping', 'sep=;\nWert\n3,0\n-1,00\n1.000\n'],
    ['thousands in quotes', 'value\n3.0\n-1\n"1,000"\n'],
    ['thousands by Windows-1252’s space', Buffer.from('valeur\n3\n-1\n1\xa0000\n', 'latin1')],
    ['thousands by spaces', 'valeur\n3\n-1\n1\u202f000\n'],
  ])('%s', (_, content) => expect(read(content)).toEqual([3, -1, 1000]));

  test.each([
    ['id,x\n1,1.5\n2,-2.25\n', 'x'],
    ['Messung\nid;X\n1;1,5\n2;-2,25\n', 'x'],
    ['id,x\n-,kg\n1,1.5\n2,-2.25\n', 'x'],
    ['Run,3\nid,x\n1,1.5\n2,-2.25\n', 'x'],
    ['id\tx\n1\t1,5\n2\t-2,25\n', 'x'],
    ['# id x\n1   1.5\n2 -2.25\n', 'x'],
    ['1,1.5\n2,-2.25\n3,\n', '2'],
    ['x\n1,5\n-2,25\n', 'x'],
    [Buffer.from('Höhe;Größe\n1;1,5\n2;-2,25\n', 'latin1'), 'größe'],
    ['x;\n1,5;\n-2,25;\n', undefined],
    ['x\n"1,5"\n"-2,25"\n', undefined],
  ])('%j, column %s', (content, column) => expect(read(content, 'f32', column)).toEqual([1.5, -2.25]));

  test('one column with decimal commas, and a matrix', () => {
    expect(read('Wert\n1,5\n2\n3,25\n4,5\n', 'f32')).toEqual([1.5, 2, 3.25, 4.5]);
    expect(read('1,2\n3,4\n', 'i32', 'all')).toEqual([1, 2, 3, 4]);
    expect(read('nan\n-inf\n', 'f32')).toEqual([NaN, -Infinity]);
  });

  test.each([
    ['', /data.csv: It is empty/],
    ['value\n""\n2\n3\n', /line 2: A value is missing/],
    ['value\n', /no numbers/],
    ['value\n1\n\n2.5\n', /line 4: 2.5 is not a whole number/],
    ['1\n2147483648\n', /line 2: 2147483648 is out of range/],
    ['1\ntwo\n3\n', /line 2: "two" is not a number/],
    ['1O\n2\n3\n', /line 1: "1O"/],
    ['value\nabout 3\n2\n', /line 2: "about 3"/],
    ['value\n３\n2\n', /line 2: "３"/],
    ['name,value\na,1\nb,2\nTotal,3\n', /line 4: "Total" looks like a summary/],
    ['[3, 1, 4', /cut short/],
    [readFileSync('tests/fixtures/formats/cases/first-rows-bad.csv'), /line 2: A value is missing/],
    ['name,value\nalpha,abc\nbeta,def\ngamma,3\n', /line 2: "abc"/],
    ['name,value\nalpha,#DIV/0!\nbeta,3\n', /line 2: "#DIV/],
    ['alpha,1O\nbeta,3\n', /line 1: "1O"/],
    ['value\n1O\nabc\n3\n', /line 2: "1O"/],
    ['value\n"12"3\n4\n', /line 2: .* is not a number/],
    ['name,value\n"a\nb",1\nc,2\nd,x\n', /line 5: "x"/],
    ['value\n#N/A\n2\n', /line 2: "#N\/A"/],
    ['name,value\na,1\nb,\nc,3\n', /line 3: A value is missing/],
    ['a,b\n1,2\n3,4\n', /2 columns of numbers: "a", "b".*--column/],
    ['1,5\n2,5\n', /decimal commas/],
    ['value\n"1,000"\n2\n', /line 2: "1,000" is ambiguous/],
    ['a;value\nx;1.000\ny;2\n', /"1.000" is ambiguous/],
    ['1.0\n2\n3\n4\n5,0\n6\n', /line 5.*decimal mark/],
    ['\x01\0\0\0\x02\0\0\0', /\.bin/],
    [utf16('3\n-1\n'), /UTF-16 with its mark/],
    ['PK\x03\x04', /zip/],
  ])('%j is refused', (content, message) => expect(() => read(content)).toThrow(message));

  test('rows that are taken for a title or a header are named', () => {
    const notesOn = (text) => {
      const notes = [];
      readNumbers({ name: 'a.csv', bytes: Buffer.from(text) }, 'i32', notes);
      return notes.map(({ level, message }) => `${level}: ${message}`);
    };
    expect(notesOn('3\n4\n')).toEqual([]);
    expect(notesOn('abc\n3\n')).toEqual([expect.stringMatching(/^info: .*line 1, "abc"/)]);
    expect(notesOn('value\nabc\n3\n')).toEqual([expect.stringMatching(/^warning: .*line 1.*line 2, "abc"/)]);
    expect(() => read('value\nabc\n3\n', 'i32', 'value')).toThrow(/line 2: "abc"/);
  });

  test('a wrong column, and ranges by type', () => {
    expect(() => read('a,b\n1,2\n', 'i32', 'c')).toThrow(/no column "c".*"a", "b"/);
    expect(() => read('-1', 'u32')).toThrow(/0 to 4294967295/);
    expect(() => read('1e39', 'f32')).toThrow(/out of range/);
  });
});

test('NumPy arrays and raw bytes', () => {
  expect(read(npy('<i8', 2, BigInt64Array.of(3n, -1n)))).toEqual([3, -1]);
  expect(read(npy('>u2', 1, Uint8Array.of(1, 2)))).toEqual([258]);
  expect(read(npy('<f2', 2, Uint16Array.of(0x3e00, 0xc000)), 'f32')).toEqual([1.5, -2]);
  const fortran = npy('<f8', '2, 3', Float64Array.of(1, 4, 2, 5, 3, 6), 'True');
  expect(read(fortran)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(read(fortran, 'i32', '2')).toEqual([2, 5]);
  expect(() => read(npy('<f4', 2, Float32Array.of(1, 0.5)))).toThrow(/0.5, at index 1, is not a whole/);
  expect(() => read(npy('<i4', 3, Int32Array.of(1)))).toThrow(/cut short/);
  expect(() => read(npy('|O', 1, Int32Array.of(1)))).toThrow(/not plain numbers/);
  expect(read(Int32Array.of(3, -1).buffer, 'i32', undefined, 'a.bin')).toEqual([3, -1]);
  expect(() => read('abc', 'i32', undefined, 'a.bin')).toThrow(/3 bytes/);
});

test('any dialect gives back the numbers written in it', () => {
  const dialect = fc.record({
    values: fc.array(fc.float({ noNaN: true, noDefaultInfinity: true }), { minLength: 1, maxLength: 300 }),
    marks: fc.constantFrom(',.', ';,', '\t.', ' .'),
    lineEnd: fc.constantFrom('\n', '\r\n', '\r', '\n\n'),
    title: fc.constantFrom([], ['My data'], ['Run 3, second try', '']),
    quote: fc.constantFrom('', '"'),
    encode: fc.constantFrom(
      String,
      (text) => `\ufeff${text}`,
      (text) => utf16(`\ufeff${text}`),
    ),
  });
  fc.assert(
    fc.property(dialect, ({ values, marks: [delimiter, point], lineEnd, title, quote, encode }) => {
      const rows = [['id', 'x'], ...values.map((value, id) => [id, String(value).replace('.', point)])];
      const lines = rows.map((row) => row.map((cell) => quote + cell + quote).join(delimiter));
      expect(read(encode([...title, ...lines].join(lineEnd)), 'f32', 'x')).toEqual(
        values.map((value) => value + 0),
      );
    }),
    { seed: 4, numRuns: 300 },
  );
});

test('any NumPy type and raw bytes give back the numbers written in them', () => {
  const types = { '<i2': Int16Array, '<i4': Int32Array, '<f4': Float32Array, '<f8': Float64Array };
  const stored = fc.tuple(fc.int16Array({ minLength: 1 }), fc.constantFrom(...Object.keys(types)));
  fc.assert(
    fc.property(stored, ([values, type]) => {
      expect(read(npy(type, values.length, types[type].from(values)))).toEqual([...values]);
      expect(read(Float32Array.from(values).buffer, 'f32', undefined, 'a.bin')).toEqual([...values]);
    }),
    { seed: 4 },
  );
});

test('damaged files give numbers or a Failure', () => {
  const files = [
    Buffer.from('Title\nid;"x"\n1;1,5\n2;2.000,5\n'),
    npy('<i4', '2, 2', Int32Array.of(1, 2, 3, 4)),
  ];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 });
  fc.assert(
    fc.property(fc.constantFrom(...files), edits, fc.nat(200), (file, changes, length) => {
      const bytes = Buffer.from(file);
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      try {
        expect(read(bytes.subarray(0, length), 'f32', '2').length).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(Failure);
      }
    }),
    { seed: 4, numRuns: 2000 },
  );
});
