/** Whether a program printed the same on WebGPU as on NVIDIA. */
import type { Note } from '../profile/errors';
import { countOf } from '../profile/format';
import type { HostOutput } from '../profile/survey';

export interface Agreement {
  agrees: boolean;
  notes: Note[];
}

const LONGEST_QUOTE = 120;

export function differing(how: string): Agreement {
  return {
    agrees: false,
    notes: [{ id: 'outputs-differ', level: 'warning', message: `The two runs differ. ${how}` }],
  };
}

function quoted(line: string | undefined): string {
  if (line === undefined) return 'nothing';
  return `“${line.trim().slice(0, LONGEST_QUOTE)}${line.trim().length > LONGEST_QUOTE ? '…' : ''}”`;
}

/** Words and numbers, so that padding and the rest of a line with a time in it still count. */
function wordsOf(line = ''): string[] {
  return line.match(/[-+]?[\d.]+(?:e[-+]?\d+)?|\S/gi) ?? [];
}

/** The same for two texts that threads printed in different orders. */
function sortedWords(text: string): string {
  return wordsOf(text).sort().join(' ');
}

function agreeingBut(exception: string): Agreement {
  const message = `The outputs agree but for ${exception}.`;
  return { agrees: true, notes: [{ id: 'outputs-vary', level: 'info', message }] };
}

function compareTexts(webGpu: string, native: string, again: string): Agreement {
  const words = webGpu === native ? undefined : sortedWords(native);
  const isShuffled = (text: string): boolean => text !== native && sortedWords(text) === words;
  const shuffled = isShuffled(webGpu);
  if (shuffled && isShuffled(again))
    return agreeingBut('their order, which also changes from run to run on NVIDIA');
  const [theirs, own, other] = [webGpu.split('\n'), native.split('\n'), again.split('\n')];
  const varying: number[] = [];
  for (let at = 0; at < Math.max(theirs.length, own.length); at++) {
    if ((theirs[at] ?? '') === (own[at] ?? '')) continue;
    const [a, b, c] = [wordsOf(theirs[at]), wordsOf(own[at]), wordsOf(other[at])];
    const isSame = (word: string, index: number): boolean =>
      word === a[index] || (b.length === c.length && word !== c[index]);
    if (a.length !== b.length || !b.every(isSame))
      return differing(
        `Line ${at + 1} of the output is ${quoted(theirs[at])} on WebGPU, and ${quoted(own[at])} on NVIDIA.` +
          (shuffled ? ' Only the order differs, which is not set among warps that print.' : ''),
      );
    varying.push(at);
  }
  if (varying.length === 0) return { agrees: true, notes: [] };
  const lines = `${countOf(varying.length, 'line')} such as ${quoted(own[varying[0]!])}`;
  return agreeingBut(`figures that also change from run to run on NVIDIA, in ${lines}`);
}

/**
 * What differs between two runs on NVIDIA, as a time does, says nothing of WebGPU and is left out.
 * `again` is the second of those runs.
 */
export function compareOutputs(webGpu: HostOutput, native: HostOutput, again = native): Agreement {
  const printed = compareTexts(webGpu.stdout, native.stdout, again.stdout);
  if (!printed.agrees || webGpu.exitCode === native.exitCode) return printed;
  const ending = ({ exitCode }: HostOutput): string =>
    exitCode === undefined ? 'is stopped' : `ends with status ${exitCode}`;
  return differing(`The program ${ending(webGpu)} on WebGPU, and ${ending(native)} on NVIDIA.`);
}
