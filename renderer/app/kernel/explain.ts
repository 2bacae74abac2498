/** What the form's expressions come to. Each throws a `Failure` where its text cannot be used. */
import {
  evaluate,
  evaluateCount,
  evaluateDimensions,
  evaluateShape,
  type Scope,
} from '../../../core/options';
import { Failure } from '../../../core/profile/errors';
import { formatBytes, formatDim } from '../../../core/profile/format';
import type { KernelOptions } from '../../../core/profile/request';
import { describeLayout, type BufferType } from '../../../core/wgsl/types';
import { resolveSettings } from '../../../core/workloads/custom/settings';
import { withLength } from '../../../core/wgsl/slots';
import { named, type ReflectedKernel } from './form';

/** The names that the fields' arithmetic may use. A setting that cannot be worked out adds none. */
export function scopeOf(
  { shader, comments, settables }: ReflectedKernel,
  { set }: KernelOptions,
  n?: number,
): Scope {
  const settings = settables.flatMap(
    ({ name }) => named(set, name) ?? named(comments.kernel.set, name) ?? [],
  );
  const size = n ?? comments.n;
  for (const tried of [settings, comments.kernel.set ?? [], []]) {
    try {
      return resolveSettings(shader, tried, size).scope;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
  }
  return {};
}

export function explainValue(text: string, scope: Scope): string | undefined {
  const value = evaluate(text, scope);
  return Number.isNaN(Number(text)) ? `= ${value}` : undefined;
}

export function explainBlocks(text: string, scope: Scope): string | undefined {
  const blocks = evaluateDimensions(text, scope);
  return /^[\dx× ]+$/.test(text) ? undefined : `= ${formatDim(blocks)}`;
}

export function explainLength(text: string, scope: Scope, type: BufferType): string {
  return describeLayout(
    withLength(
      type,
      evaluateShape(text, scope).reduce((a, b) => a * b),
    ),
  );
}

export function explainBytes(text: string, scope: Scope): string {
  return formatBytes(evaluateCount(text, scope));
}
