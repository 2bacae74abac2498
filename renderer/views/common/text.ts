/** Fitting text without a layout engine. Widths err on the wide side: a file is viewed in fonts we cannot know. */
import { TEXT_SIZE } from './svg';

function glyphWidth(glyph: string): number {
  if (" .,:;'|!ijl".includes(glyph)) return 0.32;
  if ('()[]-/frt'.includes(glyph)) return 0.39;
  if ('mwMW%…'.includes(glyph)) return 0.92;
  if (glyph >= 'A' && glyph <= 'Z') return 0.7;
  return glyph.codePointAt(0)! >= 0x2e80 ? 1 : 0.635;
}

export function textWidth(text: string, size = TEXT_SIZE): number {
  let width = 0;
  for (const glyph of text) width += glyphWidth(glyph);
  return width * size;
}

export function widestText(texts: string[], size = TEXT_SIZE): number {
  return texts.reduce((widest, text) => Math.max(widest, textWidth(text, size)), 0);
}

/** The text, cut short with an ellipsis where it is too wide. */
export function fitText(text: string, width: number, size = TEXT_SIZE): string {
  if (textWidth(text, size) <= width) return text;
  let room = width / size - glyphWidth('…');
  let kept = '';
  for (const glyph of text) {
    room -= glyphWidth(glyph);
    if (room < 0) break;
    kept += glyph;
  }
  return `${kept.trimEnd()}…`;
}

/** Any space but one between a figure and its unit. */
const BREAK = /(?<!\d)\s+|\s+(?![nµm]?s\b|[kMG]?B\b)/;

/** Breaks text at spaces into at most `maxLines` lines; what still does not fit is cut short. */
export function wrapText(text: string, width: number, size = TEXT_SIZE, maxLines = Infinity): string[] {
  const lines: string[] = [];
  for (const word of text.split(BREAK).filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    const joins = lines.length > 0 && (lines.length >= maxLines || textWidth(longer, size) <= width);
    if (joins) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.map((line) => fitText(line, width, size));
}
