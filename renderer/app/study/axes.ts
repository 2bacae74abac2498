/** The study form's lists, and their reading as axes. */
import { macroName } from '../../../core/cuda/compiler/macros';
import { codeOnly } from '../../../core/cuda/headers';
import { evaluate, parseCount, splitList } from '../../../core/options';
import type { DeviceReport } from '../../../core/profile/device';
import { messageOf } from '../../../core/profile/errors';
import { isCuda, type DataFile, type RunParameters } from '../../../core/profile/request';
import type { Axis, AxisName } from '../../../core/profile/study';
import { reflect } from '../../../core/wgsl/reflect';
import type { Parameter } from '../../../core/workloads/workload';
import { countText } from '../parameters/fields';

export type FormKind = 'sweep' | 'tune' | 'precision';

interface AxisField {
  name: AxisName;
  label: string;
}

export type AxisTexts = Partial<Record<AxisName, string>>;

const SIZES: AxisField = { name: 'n', label: 'Sizes' };
const SHAPE: AxisField[] = [
  { name: 'blocks', label: 'Blocks' },
  { name: 'threads', label: 'Threads' },
];

/** Lists to start from: the two that make the classic charts. */
interface Preset {
  label: string;
  texts: AxisTexts;
}

function powers(from: number, to: number, step: number): string {
  return Array.from({ length: (to - from) / step + 1 }, (_, at) => countText(2 ** (from + at * step))).join(
    ', ',
  );
}

/** Those that the form has fields for, fitted to the device. The first is what the form opens with. */
export function presetsFor(fields: AxisField[], device: DeviceReport | undefined): Preset[] {
  const onCard = device?.software === false;
  const widest = Math.floor(Math.log2(device?.limits.maxComputeInvocationsPerWorkgroup ?? 256));
  const presets = [
    { label: 'GPU against CPU', texts: { n: powers(10, onCard ? 26 : 22, 2) } },
    {
      label: 'Blocks × threads',
      texts: { blocks: powers(onCard ? 4 : 0, onCard ? 14 : 6, 2), threads: powers(5, widest, 1) },
    },
  ];
  return presets.filter(({ texts }) =>
    Object.keys(texts).every((key) => fields.some(({ name }) => name === key)),
  );
}

function overridesOf(code: string): AxisField[] {
  try {
    return reflect(code).overrides.map(({ name }) => ({ name: `set:${name}`, label: name }));
  } catch {
    return []; // The editor shows what is wrong with the kernel.
  }
}

/** The macros that are given as options, and those to which the file gives a number or a default. */
function macrosOf(code: string, defines: string[] = []): AxisField[] {
  const defined = codeOnly(code).matchAll(
    /^\s*#\s*(?:define\s+(\w+)[ \t]+\(?\d|ifndef\s+(\w+)\s+#\s*define\s+\2[ \t]+\S)/gm,
  );
  const names = [...defines.map(macroName), ...Array.from(defined, (found) => found[1] ?? found[2]!)];
  return [...new Set(names)].map((name) => ({ name: `define:${name}`, label: name }));
}

export function axisFields(
  kind: FormKind,
  { workload, source, data, cuda, kernel }: RunParameters<DataFile>,
  takes: Parameter[],
): AxisField[] {
  if (kind === 'precision') return [SIZES];
  if (kind === 'tune') return SHAPE;
  if (source && isCuda(source)) {
    const values = (kernel?.set ?? []).map(({ name }): AxisField => ({ name: `set:${name}`, label: name }));
    const shape = SHAPE.filter(({ name }) => kernel?.[name as 'blocks' | 'threads'] !== undefined);
    return [
      ...macrosOf(source.code, cuda?.defines),
      ...(takes.includes('n') ? [SIZES] : []),
      ...shape,
      ...values,
    ];
  }
  if (!workload && source) return [SIZES, SHAPE[0]!, ...overridesOf(source.code)];
  const generated = !data || data.kind === 'generator';
  return [...(generated ? [SIZES] : []), ...SHAPE].filter(({ name }) => takes.includes(name as Parameter));
}

/** An empty list gives no axis. */
export function readAxes(fields: AxisField[], texts: AxisTexts): { axes: Axis[]; errors: AxisTexts } {
  const axes: Axis[] = [];
  const errors: AxisTexts = {};
  for (const { name } of fields) {
    const text = texts[name]?.trim();
    if (!text) continue;
    try {
      const values = splitList(text).map((item) => {
        // To the compiler 1.0 is not 1, so a macro's value keeps its spelling.
        if (name.startsWith('define:')) return String(Number(item)) === item ? Number(item) : item;
        return name.startsWith('set:') ? evaluate(item) : parseCount(item);
      });
      axes.push({ name, values: [...new Set(values)] });
    } catch (error) {
      errors[name] = messageOf(error);
    }
  }
  return { axes, errors };
}
