import { extent, range, scaleLinear, scaleLog } from 'd3';
import type { Tick } from '../common/axis';

export type Placement = (value: number) => number;

/** A logarithmic scale over these values, with some air at both ends; a linear one if any is not positive. */
export function fitScale(values: number[], pixels: [number, number], air: number): Placement {
  const [low = 1, high = 10] = extent(values);
  const inward = Math.sign(pixels[1] - pixels[0]) * air;
  const scale = low > 0 ? scaleLog() : scaleLinear();
  return scale.domain([low, high]).range([pixels[0] + inward, pixels[1] - inward]);
}

/** The round values that enclose these positive ones: powers of ten, and finer steps where they span few. */
export function logSteps(values: number[]): number[] {
  const [low = 1, high = 10] = extent(values);
  const decades = Math.log10(high / low);
  const mantissas = decades > 2.5 ? [1] : decades > 0.7 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 6, 8];
  const steps = range(Math.floor(Math.log10(low)) - 1, Math.ceil(Math.log10(high)) + 2).flatMap((exponent) =>
    mantissas.map((mantissa) => Number(`${mantissa}e${exponent}`)),
  );
  return steps.slice(
    steps.findLastIndex((step) => step < low),
    steps.findIndex((step) => step > high) + 1,
  );
}

export function ticksAt(values: number[], place: Placement, label: (value: number) => string): Tick[] {
  return values.map((value) => ({ at: place(value), label: label(value) }));
}
