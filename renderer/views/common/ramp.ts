import { interpolateViridis, lab, quantize, rgb } from 'd3';
import type { Theme } from '../theme';

export const RAMP_STEPS = 32;

/**
 * Viridis, which is even in lightness and safe for colour-blind eyes, less the end that would vanish against
 * the theme's surface. Higher values stand out more: they are darker on light and lighter on dark.
 */
export function rampOf(theme: Theme): string[] {
  const [from, to] = theme.name === 'light' ? [0.8, 0.04] : [0.27, 1];
  return quantize((t) => rgb(interpolateViridis(from + (to - from) * t)).formatHex(), RAMP_STEPS);
}

/** The step of the ramp for a value. Where all values are equal they take the middle. */
export function rampStep(value: number, min: number, max: number): number {
  const share = max > min ? (value - min) / (max - min) : 0.5;
  return Math.max(0, Math.min(RAMP_STEPS - 1, Math.floor(share * RAMP_STEPS)));
}

/** Black or white, whichever reads better on a fill. */
export function inkOn(fill: string): string {
  return lab(fill).l > 52 ? '#000000' : '#ffffff';
}
