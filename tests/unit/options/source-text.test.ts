import { describe, expect, test, vi } from 'vitest';
import { sourceNotes } from '../../../core/cuda/compiler/source-notes';
import { parseCommandLine } from '../../../core/options';
import { decodeSource, encodeSource } from '../../../core/options/source-text';
import { saveDraft } from '../../../renderer/app/state/kernel-file';
import * as files from '../../../renderer/host/files';

const program = (words: string) => `int main() {\r\n  // ${words}\r\n  return 0;\r\n}\r\n`;

test.each([
  ['gbk', '线程编号'],
  ['gbk', '计算每个块的部分和，然后在主机上相加'],
  ['big5', '初始化成功'],
  ['big5', '計算每個區塊的部分和，然後在主機上相加'],
  ['shift_jis', '性能'],
  ['shift_jis', '各ブロックの部分和を計算する'],
  ['euc-kr', '합계를 계산한다'],
  ['windows-1251', 'номер потока'],
  ['windows-1252', 'Größe'],
  ['windows-1252', 'índice de la posición'],
])('a file in %s reads right: %s', async (encoding, words) => {
  expect((await decodeSource(await encodeSource(program(words), encoding))).code).toBe(program(words));
});

test.each([
  ['big5', '功許蓋餐閱擺愧'],
  ['shift_jis', '表能ソ十予構暴'],
  ['gbk', '誠診淺運'],
])('no comment in %s takes the next line, however short', async (encoding, characters) => {
  for (const character of characters) {
    const bytes = await encodeSource(program(character), encoding);
    expect(bytes).toContain(0x5c);
    expect((await decodeSource(bytes)).code).not.toContain('\\');
  }
});

test('a guess is reported where it can matter, and a named encoding settles it', async () => {
  const notesOf = async (code: string, named?: string) => {
    const text = await decodeSource(await encodeSource(code, 'big5'), named);
    const half = { ir: '', warnings: [], unusedMacros: [] };
    return sourceNotes({ source: { name: 'a.cu', ...text } }, half, half).map(({ message }) => message);
  };
  expect(await notesOf('puts("成功");')).toEqual([expect.stringMatching(/a.cu .* read as big5.*--encoding/)]);
  expect(await notesOf('puts("ok"); \n// "成功"')).toEqual([]);
  expect(await notesOf('puts("成功");', 'big5')).toEqual([]);
  expect(await notesOf('// gridfold: -D A --encoding cp950\nputs("成功");')).toEqual([]);
  expect(parseCommandLine(['run', 'a.cu', '--encoding', 'Shift-JIS']).encoding).toBe('shift_jis');
  expect(() => parseCommandLine(['run', 'a.cu', '--encoding', 'klingon'])).toThrow('is not an encoding');
});

test('UTF-8 stays UTF-8 beside a stray byte, and a final Ctrl-Z is no part of the text', async () => {
  const bytes = Buffer.concat([Buffer.from('// 线程编号 '), Buffer.from([0xa9, 10, 0x1a])]);
  expect(await decodeSource(bytes)).toEqual({ code: '// 线程编号 \uFFFD\n' });
});

test('UTF-8 that holds the replacement character itself is still UTF-8', async () => {
  const code = program('\uFFFD\uFFFD 5 µs');
  expect(await decodeSource(Buffer.from(code))).toEqual({ code });
});

describe('saving', () => {
  async function save(bytes: Uint8Array, edit: (code: string) => string) {
    const { code } = await decodeSource(bytes);
    const draft = { name: 'a.cu', fileId: '1', code: edit(code), savedCode: code };
    const written = vi.spyOn(files, 'saveFile').mockResolvedValue();
    vi.stubGlobal('window', { gridfold: { readAgain: async () => ({ id: '1', name: 'a.cu', bytes }) } });
    const ask = vi.fn(async () => 'Overwrite');
    const notices = { attempt: (_, work) => work(), post() {}, dismiss() {} };
    await saveDraft(draft, draft.code, { notices, questions: { ask } });
    const saved = Buffer.from(written.mock.lastCall[1]);
    written.mockRestore();
    vi.unstubAllGlobals();
    return { saved, code: draft.code, asked: ask.mock.calls.length };
  }

  test('keeps the bytes of a file that was read wrongly, and then reads it as its comment says', async () => {
    const bytes = await encodeSource(program('测试'), 'gbk');
    const comment = '// gridfold: --encoding big5\n';
    expect(await save(bytes, (code) => comment + code)).toEqual({
      saved: Buffer.concat([Buffer.from(comment), bytes]),
      code: comment + program('聆彸'),
      asked: 0,
    });
  });

  test('asks before it turns to UTF-8 for a character that the encoding lacks', async () => {
    const code = `${program('初始化成功')}// 🙂`;
    const bytes = await encodeSource(program('初始化成功'), 'big5');
    expect(await save(bytes, () => code)).toEqual({ saved: Buffer.from(code), code, asked: 1 });
  });
});
