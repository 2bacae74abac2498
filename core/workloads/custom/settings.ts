/** The values of `--set`: overrides, and fields of buffers. They may be arithmetic over `n` and each other. */
import { evaluate, type Scope } from '../../options';
import { badInput, choices, Failure } from '../../profile/errors';
import type { Formula } from '../../profile/request';
import type { Scalar } from '../../profile/block-trace';
import { isFloat, type SlotType } from '../../profile/sites';
import { constantValues, isConstant } from '../../wgsl/constants';
import type { Shader } from '../../wgsl/reflect';
import { dependenciesFirst, dependenciesOf } from '../../wgsl/syntax';
import { firstFields, type BufferField } from '../../wgsl/slots';
import { holds } from './fills';

/** As many as a uniform buffer can hold. */
const MOST_FIELDS = 16_384;

export interface Setting {
  name: string;
  value: Formula;
}

export type FieldValue = BufferField & { value: number };

export interface KernelSettings {
  /** Those that were set. */
  overrides: Record<string, number>;
  /** By the name of their binding. */
  fields: Map<string, FieldValue[]>;
  /** What the other options' arithmetic may use: `n`, the shader's constants and overrides, and the fields set. */
  scope: Scope;
}

type Target = { scalar: Scalar; binding?: undefined } | (BufferField & { binding: string });

function targetOf(shader: Shader, name: string): Target {
  const override = shader.overrides.find((each) => each.name === name);
  if (override) return { scalar: override.scalar };
  const binding = shader.bindings.find((each) => each.name === name.split(/[.[]/)[0]);
  const field = binding && firstFields(binding, MOST_FIELDS).find(({ path }) => path === name);
  if (field) return { ...field, binding: binding.name };
  const declared = shader.module.declarations.get(name);
  if (declared?.kind === 'variable' && declared.keyword === 'const') {
    throw badInput(`${name} is a const, which --set cannot change. Declare it as an override.`);
  }
  const settable = [
    ...shader.overrides.map((each) => each.name),
    ...shader.bindings
      .filter((each) => each.space === 'uniform' || each === binding)
      .flatMap((each) => firstFields(each, MOST_FIELDS).map(({ path }) => path)),
  ];
  throw badInput(`The kernel has no override or field named ${name} to set. ${choices(settable)}`);
}

export function checked<Value extends number | bigint>(
  { name, value: written }: Setting,
  value: Value,
  scalar: SlotType,
): Value {
  if (scalar === 'bool' ? value === 0 || value === 1 : holds(scalar, value)) return value;
  const stated = String(value) === written ? written : `${written}, which is ${value}`;
  const advice =
    isFloat(scalar) || Number.isInteger(Number(value))
      ? 'Give a value in its range.'
      : 'Round it with ceil(…).';
  throw badInput(
    `${name} is ${scalar}, and cannot hold ${stated}. ${scalar === 'bool' ? 'Give true or false.' : advice}`,
  );
}

/** The shader's constants and overrides, except those that rest on a setting still to be worked out. */
function shaderScope({ module }: Shader, overrides: Record<string, number>, pending: Setting[]): Scope {
  const waiting = new Set(pending.map(({ name }) => module.declarations.get(name)));
  const constants = [...module.declarations.values()].filter(isConstant);
  const isSet = ({ name }: { name: string }): boolean => Object.hasOwn(overrides, name);
  for (const constant of dependenciesFirst(module, constants)) {
    if (!isSet(constant) && dependenciesOf(module, constant).some((each) => waiting.has(each)))
      waiting.add(constant);
  }
  const valueOf = constantValues({ module, overrides });
  const known = constants.filter((constant) => isSet(constant) || !waiting.has(constant));
  return Object.fromEntries(known.map(({ name }) => [name, valueOf(name)]));
}

/** The first setting that can be worked out; failing that, the first one's own failure. */
export function nextValue(pending: Setting[], scope: Scope): [Setting, number] {
  for (const setting of pending) {
    try {
      return [setting, evaluate(setting.value, scope)];
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
  }
  return [pending[0]!, evaluate(pending[0]!.value, scope)];
}

export function resolveSettings(shader: Shader, given: Setting[], n: number | undefined): KernelSettings {
  const overrides: KernelSettings['overrides'] = {};
  const fields: KernelSettings['fields'] = new Map();
  const named: Record<string, number> = n === undefined ? {} : { n };
  // An override named n is the size too, so that the name has one meaning.
  const sizesOverride = n !== undefined && shader.overrides.some(({ name }) => name === 'n');
  let pending = sizesOverride ? [{ name: 'n', value: String(n) }, ...given] : given;
  const scope = (): Scope => ({ ...shaderScope(shader, overrides, pending), ...named });

  while (pending.length > 0) {
    const [setting, result] = nextValue(pending, scope());
    const target = targetOf(shader, setting.name);
    const value = (named[setting.name] = checked(setting, result, target.scalar));
    if (target.binding === undefined) overrides[setting.name] = value;
    else fields.set(target.binding, [...(fields.get(target.binding) ?? []), { ...target, value }]);
    pending = pending.filter((each) => each !== setting);
  }
  return { overrides, fields, scope: scope() };
}
