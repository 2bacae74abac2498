/** How figures are written, everywhere: three significant digits, and counts in full. */
import type { Dim3 } from './launch';
import type { TimeUnit } from './timeline';

type Scale = readonly [factor: number, symbol: string];

const TIME_SCALES: Scale[] = [
  [1e9, 's'],
  [1e6, 'ms'],
  [1e3, 'µs'],
  [1, 'ns'],
];
const BYTE_SCALES: Scale[] = [
  [1e9, 'GB'],
  [1e6, 'MB'],
  [1e3, 'kB'],
  [1, 'B'],
];

const FLOP_SCALES = ['T', 'G', 'M', 'k', ''].map((prefix, at): Scale => [1e3 ** (4 - at), `${prefix}FLOP/s`]);

const BINARY_SCALES: Scale[] = [
  [2 ** 30, 'GiB'],
  [2 ** 20, 'MiB'],
  [2 ** 10, 'KiB'],
  [1, 'B'],
];

const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat('en-US', {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});

export function formatCount(count: number | bigint): string {
  return whole.format(count);
}

/** `1 block`, `1,024 blocks`. */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

export function formatFigure(value: number): string {
  return value === 0 || Math.abs(value) >= 100 ? whole.format(value) : threeDigits.format(value);
}

/** A result held as a decimal string: whole numbers are grouped, anything else is left as it is. */
export function formatDecimal(text: string): string {
  return /^-?\d+$/.test(text) ? formatCount(BigInt(text)) : text;
}

function scaleFor(value: number, scales: Scale[]): Scale {
  return scales.find(([factor]) => Math.abs(value) >= factor * 0.9995) ?? scales.at(-1)!;
}

function scaled(value: number, scales: Scale[]): string {
  const [factor, symbol] = scaleFor(value, scales);
  return `${formatFigure(value / factor)} ${symbol}`;
}

/** The unit that suits a time of this size, for an axis whose ticks share one. */
export function timeScale(ns: number): Scale {
  return scaleFor(ns, TIME_SCALES);
}

export function formatNs(ns: number): string {
  return scaled(ns, TIME_SCALES);
}

export function formatTime(value: number, unit: TimeUnit): string {
  return unit === 'ns' ? formatNs(value) : countOf(Math.round(value), unit.slice(0, -1));
}

export function formatBytes(bytes: number): string {
  return Number.isInteger(bytes) && bytes < 1000 ? `${bytes} B` : scaled(bytes, BYTE_SCALES);
}

/** A capacity, as data sheets give it: `48 KiB`. */
export function formatCapacity(bytes: number): string {
  const [factor, symbol] = scaleFor(bytes, BINARY_SCALES);
  return `${Number((bytes / factor).toFixed(2))} ${symbol}`;
}

export function formatRate(bytesPerSecond: number): string {
  return `${formatBytes(bytesPerSecond)}/s`;
}

export function formatFlops(perSecond: number): string {
  return scaled(perSecond, FLOP_SCALES);
}

/** A share from 0 to 1: `0.002%`, `4.2%`, `87%`. */
export function formatShare(share: number): string {
  if (Math.abs(share) >= 1e-8 && Math.abs(share) < 0.00095) return `${(share * 100).toPrecision(1)}%`;
  return `${(share * 100).toFixed(Math.abs(share) < 0.0995 ? 1 : 0)}%`;
}

/** `16`, `8 × 8`: trailing dimensions of 1 are left out. */
export function formatDim([x, y, z]: Dim3): string {
  return (z > 1 ? [x, y, z] : y > 1 ? [x, y] : [x]).map(formatCount).join(' × ');
}
