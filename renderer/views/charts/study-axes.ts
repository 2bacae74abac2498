/** Names for a study's axes, values and points. */
import { countOf, formatCount } from '../../profile/format';
import type { AxisName, AxisValue, Study, StudyPoint } from '../../profile/study';

const AXIS_TITLES: Record<string, string> = {
  n: 'Size n',
  blocks: 'Blocks',
  threads: 'Threads a block',
  variant: 'Variant',
  precision: 'Precision',
};
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

export function axisTitle(name: AxisName): string {
  return AXIS_TITLES[name] ?? name.slice('set:'.length);
}

/** `2²⁰`, `10⁻⁶`. */
export function power(base: number, exponent: number): string {
  const digits = [...`${Math.abs(exponent)}`].map((digit) => SUPERSCRIPTS[Number(digit)]).join('');
  return `${base}${exponent < 0 ? '⁻' : ''}${digits}`;
}

export function valueLabel(value: AxisValue): string {
  return typeof value === 'number' && Number.isInteger(value) ? formatCount(value) : `${value}`;
}

/** For a tick: large powers of two and of ten are written as such. */
export function shortValueLabel(value: AxisValue): string {
  if (typeof value !== 'number' || value < 10_000) return valueLabel(value);
  for (const base of [2, 10]) {
    const exponent = Math.round(Math.log(value) / Math.log(base));
    if (base ** exponent === value) return power(base, exponent);
  }
  return valueLabel(value);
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
  return `${name.replace('set:', '')} = ${valueLabel(value)}`;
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
