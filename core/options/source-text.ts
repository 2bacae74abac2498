/** A source file's text, in whichever encoding it was saved. In Big5 and its like, a character may end in a backslash's byte. */
import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding-browser.js';
import { badInput } from '../profile/errors';
import type { Source } from '../profile/source';
import { decodeText } from '../profile/text';

/** The code pages of Windows, by the detector's names and then by the web's. */
const CODE_PAGES: Record<string, string> = {
  gb18030: 'gb18030',
  big5hkscs: 'big5',
  cp932: 'shift_jis',
  cp949: 'euc-kr',
  cp1251: 'windows-1251',
  cp1252: 'windows-1252',
};

/** The detector reaches this with about a sentence. */
const SETTLED = 0.3;

const NAMED = /^[ \t]*\/\/[ \t]*gridfold:.*?[\s:]--encoding[ \t=]+["']?([\w-]+)/m;

export interface SourceText extends Omit<Source, 'name'> {
  /** Absent for Unicode. */
  encoding?: string;
}

export function parseEncoding(label: string): string {
  const name = normalizeEncoding(
    label
      .replace(/^cp932$|^shift-?jis$/i, 'shift_jis')
      .replace(/^cp936$/i, 'gbk')
      .replace(/^cp950$/i, 'big5'),
  );
  if (name && name !== 'replacement') return name;
  throw badInput(`"${label}" is not an encoding. Try gbk, big5, shift_jis, euc-kr or windows-1252.`);
}

/** What a `// gridfold:` comment names. It must be found before the text is known. */
export function encodingInComments(code: string): string | undefined {
  const label = NAMED.exec(code)?.[1];
  try {
    return label && parseEncoding(label);
  } catch {
    // The reader of comments reports it, with its line.
    return undefined;
  }
}

/** DOS's editors end a file with Ctrl-Z. */
export function withoutEndMark(bytes: Uint8Array): Uint8Array {
  return bytes.at(-1) === 0x1a ? bytes.subarray(0, -1) : bytes;
}

/** Text may hold U+FFFD of its own, left by an earlier conversion, so only the bytes can tell. */
function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** A file that is not Unicode is read as `named`, or as its comment says, or else as the detector finds likeliest. */
export async function decodeSource(file: Uint8Array, named?: string): Promise<SourceText> {
  const bytes = withoutEndMark(file);
  const unicode = decodeText(bytes);
  const lost = unicode.split('\uFFFD').length - 1;
  if (lost === 0 || isUtf8(bytes)) return { code: unicode };
  // A few stray bytes do not make a text in UTF-8 another encoding's.
  if (unicode.replace(/\p{ASCII}+/gu, '').length > 4 * lost) return { code: unicode };
  const decoded = (encoding: string): SourceText => ({
    code: new TextDecoder(encoding).decode(bytes),
    encoding,
  });
  const given = named ?? encodingInComments(unicode);
  if (given) return decoded(given);

  const { chardet } = await import('jschardet');
  // Among all the code, a few words would not be noticed.
  const characters = new TextDecoder('x-user-defined').decode(bytes);
  const words = Uint8Array.from(characters.match(/\P{ASCII}[^\r\n"]*/gu)!.join(' '), (byte) =>
    byte.charCodeAt(0),
  );
  const options = { includeEncodings: Object.keys(CODE_PAGES), compatNames: false, ignoreThreshold: true };
  const found = chardet.detectAll(words, options);
  const readings = [
    ...found.map(({ encoding }) => CODE_PAGES[encoding ?? ''] ?? []),
    Object.values(CODE_PAGES),
  ];
  const texts = [...new Set(readings.flat())].map(decoded);
  if (found[0]!.confidence >= SETTLED) return texts[0]!;
  // A reading that loses a character, or would join the next line to a comment, is the last choice.
  const text = texts.find(({ code }) => !/\uFFFD|\P{ASCII}\\$/mu.test(code)) ?? texts[0]!;
  return { ...text, guessedEncoding: text.encoding };
}

/** Gives nothing where the encoding lacks one of the characters. */
export async function encodeSource(
  code: string,
  encoding = 'utf-8',
): Promise<Uint8Array<ArrayBuffer> | undefined> {
  if (encoding === 'utf-8') return new TextEncoder().encode(code);
  const create = /^(?:gb|big5|shift|euc|iso-2022)/.test(encoding)
    ? (await import('@exodus/bytes/multi-byte.js')).createMultibyteEncoder
    : (await import('@exodus/bytes/single-byte.js')).createSinglebyteEncoder;
  try {
    return create(encoding)(code);
  } catch {
    return undefined;
  }
}
