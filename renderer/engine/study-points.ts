import { macroName } from '../../core/cuda/compiler/macros';
import type { RunRequest, Target, TunedShape } from '../../core/profile/request';
import { bareName, type Axis, type AxisName, type AxisValue, type Study } from '../../core/profile/study';

function withValue(target: Target, name: AxisName, value: AxisValue): Target {
  if (name === 'variant' || name === 'precision') return { ...target, [name]: String(value) };
  if (target.kind === 'cuda' && name === 'threads')
    return { ...target, kernel: { ...target.kernel, threads: String(value) } };
  if (target.kind === 'cuda' && name.startsWith('define:')) {
    const others = (target.cuda?.defines ?? []).filter((define) => macroName(define) !== bareName(name));
    return { ...target, cuda: { ...target.cuda, defines: [...others, `${bareName(name)}=${value}`] } };
  }
  if (target.kind === 'workload' || target.kind === 'replay' || name === 'n' || name === 'threads')
    return { ...target, [name]: Number(value) };
  const { kernel } = target;
  if (name === 'blocks') return { ...target, kernel: { ...kernel, blocks: String(value) } };
  const setting = { name: bareName(name), value: String(value) };
  const others = (kernel?.set ?? []).filter((each) => each.name !== setting.name);
  return { ...target, kernel: { ...kernel, set: [...others, setting] } };
}

/** The request of one point of a study. */
export function requestAt({ target, measure }: RunRequest, axes: Axis[], at: AxisValue[]): RunRequest {
  return {
    target: axes.reduce((each, { name }, index) => withValue(each, name, at[index]!), target),
    measure,
  };
}

/** Every combination of the axes' values, the last axis fastest. */
export function pointsOf(axes: Axis[]): AxisValue[][] {
  return axes.reduce<AxisValue[][]>(
    (points, { values }) => points.flatMap((at) => values.map((value) => [...at, value])),
    [[]],
  );
}

/** The fastest launch shape of a study that gave the right result. */
export function tunedShapeOf({ points }: Study): TunedShape | undefined {
  const [best] = points
    .flatMap(({ profile }) => (profile?.timing && profile.check?.ok ? [profile] : []))
    .sort((a, b) => a.timing!.kernelNs.median - b.timing!.kernelNs.median);
  const { workload, variant, n, blocks, threads } = best?.parameters ?? {};
  if (!best?.device || !workload || !variant || !n || !blocks || !threads) return undefined;
  return { device: best.device.name, workload, variant, n, blocks, threads };
}

/** A tuned shape serves sizes within this factor of the one it was tuned at. */
const TUNED_REACH = 4;

/** The tuned shape that a run will use, where it names no shape of its own. */
export function nearestShape(
  shapes: TunedShape[],
  { device, workload, variant, n }: Omit<TunedShape, 'blocks' | 'threads'>,
): TunedShape | undefined {
  const distance = (shape: TunedShape): number => Math.max(shape.n / n, n / shape.n);
  return shapes
    .filter((shape) => shape.device === device && shape.workload === workload && shape.variant === variant)
    .filter((shape) => distance(shape) <= TUNED_REACH)
    .sort((a, b) => distance(a) - distance(b))[0];
}
