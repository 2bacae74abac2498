import { expect, test } from 'vitest';
import { PreparedUnit } from '../../../core/cuda/compiler/unit';
import { applyEdits } from '../../../core/cuda/compiler/edits';
import { wideningEdits } from '../../../core/cuda/compiler/wide-integers';
import { collectHeaders, includesOf } from '../../../core/cuda/headers';

const collect = (code: string, files: Record<string, string>, folders: string[] = []) =>
  collectHeaders([{ name: 'a.cu', code }], folders, async (path) =>
    path in files ? { code: files[path] } : undefined,
  );

test('a quoted header is sought beside its includer, and then in the folders', async () => {
  const files = {
    '../common/book.h': '#include "inner.h"\n#include "lib.h"\n#include "../common/book.h"',
    '../common/inner.h': 'beside the book',
    'inner.h': 'beside the source',
    '/opt/lib/lib.h': '#include "sub/more.h"',
    '/opt/lib/sub/more.h': 'more',
    '/opt/later/lib.h': 'hidden by the first folder',
  };
  const headers = await collect('#include <stdio.h>\n # include"..\\common\\book.h"', files, [
    '/opt/lib/',
    '/opt/later',
  ]);
  expect(headers.map(({ name }) => name)).toEqual([
    '../common/book.h',
    '../common/inner.h',
    'lib.h',
    'sub/more.h',
  ]);
  expect(headers[2].code).toBe(files['/opt/lib/lib.h']);
});

test('a header in brackets is not sought beside the source, nor one in a comment at all', async () => {
  const code =
    '#include <x.h>\n// #include "x.h"\n/*\n#include "x.h"\n*/ const char *s = "/*";\n#include "y.h"';
  expect(await collect(code, { 'x.h': '', 'y.h': '' })).toEqual([{ name: 'y.h', code: '' }]);
});

test('two headers of one name, and headers without end, are refused', async () => {
  const files = { 'util.h': 'mine', 'inc/util.h': 'theirs' };
  await expect(collect('#include "util.h"\n#include <util.h>', files, ['inc'])).rejects.toThrow(
    /both called util.h/,
  );
  const endless = collectHeaders([{ name: 'a.cu', code: '#include "d/x.h"' }], [], async () => ({
    code: '#include "d/x.h"',
  }));
  await expect(endless).rejects.toThrow(/more than 500/);
});

test('old spellings are mended in place, and only in code', () => {
  const code = 'void main() { k<T> << <a >> 1, b>> >(p); "<< <"; v<v<v<int> > >(3); operator<< <T>(o, x); }';
  const [text] = Object.values(new PreparedUnit({ source: { name: 'a.cu', code } }).files);
  expect(text).toContain(
    'int  main() { k<T> <<< a >> 1, b>>> (p); "<< <"; v<v<v<int> > >(3); operator<< <T>(o, x); }',
  );
});

test('a long literal is widened, and a long long or a long double is not', () => {
  const code = 'f(1L, 2ul, 0xFLU, 3LL, 4ull, 1.5L, 1e5L, x1L, "5L");';
  expect(applyEdits(code, wideningEdits(code))).toBe(
    'f(1LL, 2ull, 0xFLLU, 3LL, 4ull, 1.5L, 1e5L, x1L, "5L");',
  );
});

test.each(['\n', '\r\n', '\r'])('a comment ends with its line, which ends in %j', (end) => {
  const lines = ['// one \\', '#include "continued.h"', '// two', '#include "real.h"'];
  expect(includesOf(lines.join(end)).map(({ path }) => path)).toEqual(['real.h']);
});
