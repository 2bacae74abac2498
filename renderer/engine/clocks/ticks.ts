/** Turns a ticker's counts into time, or finds that they cannot be trusted. Pure. */
import { STOP_BIT } from '../../wgsl/clocks';
import { unusable } from './bars';
import type { Stamps } from './stamps';

/** From passes in which the ticker runs alone: their time is `fixedNs` + ticks × `tickNs`. */
export interface Calibration {
  tickNs: number;
  fixedNs: number;
  /** The timer's. */
  resolutionNs: number;
}

/** A tick under load may take this much longer than an idle one. Beyond it, the ticker missed part of the pass. */
const MOST_SLOWDOWN = 4;

/** A clocked run agrees with the plain one within this share, or within the few ticks that stamping costs. */
const AGREEMENT = { share: 0.1, ns: 2500 };

export function lengthsAgree({ clockedNs, plainNs }: { clockedNs: number; plainNs: number }): boolean {
  return Math.abs(clockedNs - plainNs) <= Math.max(AGREEMENT.share * plainNs, AGREEMENT.ns);
}

/** Enough ticks for twice the plain run, which a last wave of one block can take, and little more. */
export function capFor(plainNs: number, { tickNs, resolutionNs }: Calibration): number {
  return Math.min(Math.ceil((2.5 * plainNs + 2 * resolutionNs + 2e5) / tickNs), STOP_BIT - 2);
}

/**
 * The length of a tick in one clocked pass. Ticks are slower under load, so a long pass is its own measure. In a
 * short one the pass's fixed cost would swamp that, and the idle tick serves.
 */
export function tickLength({ now, end }: Stamps, passNs: number, cap: number, idle: Calibration): number {
  const ticks = now % STOP_BIT;
  if (ticks > cap)
    throw unusable(
      'it reached its cap before the blocks had finished, so this device does not run it beside them.',
    );
  const workNs = passNs - idle.fixedNs;
  const uncertainNs = idle.fixedNs + 2 * idle.resolutionNs;
  const lastEnd = end.reduce((a, b) => Math.max(a, b));
  if (lastEnd === 0 || workNs - uncertainNs > MOST_SLOWDOWN * ticks * idle.tickNs) {
    throw unusable('it did not run for as long as the blocks did.');
  }
  return workNs > Math.max(3 * idle.fixedNs, 50 * idle.resolutionNs) ? workNs / ticks : idle.tickNs;
}
