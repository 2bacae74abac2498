import { passTimelines } from '../analysis/bars';
import { peakInFlight } from '../analysis/in-flight';
import { countOf, formatCount } from '../format';
import { volume } from '../launch';
import type { Profile } from '../profile';
import type { Advice } from './finding';
import { nearPeak } from './from-timing';

/** WebGPU does not reveal how many multiprocessors a device has, so these stand for a card's and a CPU's. */
const MODEL_MULTIPROCESSORS = 64;
const MODEL_CORES = 4;

const ADVICE = 'Spread the work over more blocks.';

function finding(message: string, modelled: boolean, pass: number): Advice {
  return {
    id: 'too-few-blocks',
    level: 'warning',
    title: 'Too few blocks to fill the device',
    message,
    modelled,
    show: { pane: 'grid', selection: { pass, block: 0 } },
  };
}

/** Judges the widest pass: a reduction's last pass is rightly one block. */
export function tooFewBlocks(profile: Profile): Advice | undefined {
  const { passes, timeline, device, parameters, native } = profile;
  const sizes = passes.map(({ blocks }) => volume(blocks));
  const blocks = sizes.reduce((a, b) => Math.max(a, b), 0);
  const pass = sizes.indexOf(blocks);
  if (blocks === 0 || nearPeak(profile)) return undefined;
  // With a thread for every element there is no work left to spread.
  const threads = passes[pass]!.threads;
  if (threads && parameters?.n !== undefined && parameters.n <= blocks * volume(threads)) return undefined;

  const bars = timeline && passTimelines(timeline).find((part) => part.pass[0] === pass);
  const launch = `The launch has ${countOf(blocks, 'block')}`;
  if (native?.multiprocessors) {
    const message = `${launch}, and the card has ${countOf(native.multiprocessors, 'multiprocessor')}. ${ADVICE}`;
    return blocks < native.multiprocessors ? finding(message, false, pass) : undefined;
  }
  const multiprocessors = 1 + (timeline?.sm?.reduce((a, b) => Math.max(a, b), 0) ?? 0);
  if (blocks < multiprocessors) {
    return finding(
      `${launch}, while the ids of the multiprocessors that ran them show that the card has at least ${formatCount(multiprocessors)}. ${ADVICE}`,
      false,
      pass,
    );
  }
  // Blocks that had to wait for a place show that the device was full.
  const full = bars && !device?.software && (peakInFlight(bars) ?? blocks) < blocks / 2;
  const shared = bars?.sm && new Set(bars.sm.subarray(0, MODEL_MULTIPROCESSORS)).size < blocks;
  if (full || shared || blocks >= (device?.software ? MODEL_CORES : MODEL_MULTIPROCESSORS)) return undefined;
  const [unit, model] = device?.software
    ? ['core', `a CPU of ${MODEL_CORES} cores`]
    : ['multiprocessor', `a card of ${MODEL_MULTIPROCESSORS} multiprocessors`];
  return finding(
    `${launch}. A block runs on one ${unit}, so the other ${unit}s have nothing to do. ${ADVICE} ` +
      `Modelled on ${model}, since the real number is not known.`,
    true,
    pass,
  );
}
