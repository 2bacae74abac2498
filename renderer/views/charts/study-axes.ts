/** Names for a study's axes, values and points. */
import { countOf, formatCount } from '../../../core/profile/format';
import {
  bareName,
  type AxisName,
  type AxisValue,
  type Study,
  type StudyPoint,
} from '../../../core/profile/study';

const AXIS_TITLES: Record<string, string> = {
  n: 'Size n',
  blocks: 'Blocks',
  threads: 'Threads a block',
  variant: 'Variant',
  precision: 'Precision',
};
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

export function axisTitle(name: AxisName): string {
  return AXIS_TITLES[name] ?? bareName(name);
}

/** `2²⁰`, `10⁻⁶`. */
export function power(base: number, exponent: number): string {
  const digits = [...`${Math.abs(exponent)}`].map((digit) => SUPERSCRIPTS[Number(digit)]).join('');
  return `${base}${exponent < 0 ? '⁻' : ''}${digits}`;
}

function valueLabel(value: AxisValue): string {
  return typeof value === 'number' && Number.isInteger(value) ? formatCount(value) : `${value}`;
}

/** An axis's labels, all written one way: as powers of two or of ten where they are such and some are long. */
export function tickLabels(values: AxisValue[]): string[] {
  const exponents = (base: number): number[] =>
    values.map((value) => Math.round(Math.log(Number(value)) / Math.log(base)));
  const base = [2, 10].find((base) =>
    exponents(base).every((exponent, at) => base ** exponent === values[at]),
  );
  return base && values.some((value) => Number(value) >= 100_000)
    ? exponents(base).map((exponent) => power(base, exponent))
    : values.map(valueLabel);
}

/** The indices of the axes along which the points differ. */
export function variedAxes({ axes }: Study): number[] {
  return axes.flatMap(({ values }, index) => (values.length > 1 ? [index] : []));
}

export function isNumeric({ axes }: Study, axis: number): boolean {
  return axes[axis]!.values.every((value) => typeof value === 'number');
}

function settingLabel(name: AxisName, value: AxisValue): string {
  if (name === 'variant' || name === 'precision') return `${value}`;
  if (name === 'blocks' && typeof value === 'number') return countOf(value, 'block');
  if (name === 'threads' && typeof value === 'number') return countOf(value, 'thread');
  return `${bareName(name)} = ${valueLabel(value)}`;
}

/** A point's place along some of the axes: `tuned, n = 1,024`. */
export function placeLabel(study: Study, point: StudyPoint, axes: number[]): string {
  return axes.map((axis) => settingLabel(study.axes[axis]!.name, point.at[axis]!)).join(', ');
}

export function pointLabel(study: Study, point: StudyPoint): string {
  const varied = variedAxes(study);
  const axes = varied.length > 0 ? varied : [...study.axes.keys()];
  return point.step?.label ?? (placeLabel(study, point, axes) || study.title);
}
