/** The built-in kernels as CUDA: each one's shipped program, with the form's size, shape and data written into its text. */
import type { ResultCheck, Profile } from '../../core/profile/profile';
import {
  splitMeasure,
  type CudaTarget,
  type RunParameters,
  type RunRequest,
} from '../../core/profile/request';
import { findVariant, findWorkload } from '../../core/workloads/catalogue';
import type { Parameter } from '../../core/workloads/workload';
import { cudaOfVariant } from '../../core/cuda/examples';

/** Whether a variant's CUDA takes a parameter that its WGSL takes. The tuned multiply's CUDA takes only `n`. */
export function cudaTakes({ workload, variant }: RunParameters, parameter: Parameter): boolean {
  return !(workload === 'multiply' && variant === 'tuned' && parameter !== 'n');
}

/** A program has no files, and makes only digits by itself. Nor is there any CUDA of the extended sum. */
function needsWgsl({ data, precision }: RunParameters): boolean {
  if (data?.kind === 'values') return !data.values.every((value) => value === (value | 0));
  return precision === 'extended' || data?.kind === 'file' || data?.generator === 'full-range';
}

/** Each program begins with a line such as `const int N = 131072, BLOCKS = 16;`. */
function withConstants(code: string, constants: Record<string, number | undefined>): string {
  return code.replace(/^const int .*$/m, (line) =>
    line.replace(/(\w+) = [^,;]+/g, (own, name: string) =>
      constants[name] ? `${name} = ${constants[name]}` : own,
    ),
  );
}

function withData(code: string, data: RunParameters['data']): string {
  if (data?.kind === 'generator') return code.replace('--rand msvc', `--rand ${data.generator}`);
  if (data?.kind !== 'values') return code;
  return code
    .replace('int input[N];', `int input[N] = {${data.values.join(', ')}};`)
    .replace(/^ *input\[i\] = rand.*\n/m, '')
    .replace('cpuSum += ', 'cpuSum += 1LL * ');
}

/** None where only the WGSL can run these parameters. */
export function variantInCuda(form: RunParameters): RunRequest<CudaTarget> | undefined {
  const { workload = '', variant = '', blocks, threads, data } = form;
  const cuda = cudaOfVariant(workload, variant);
  if (!cuda || form.source || needsWgsl(form)) return undefined;
  const n = data?.kind === 'values' ? data.values.length : form.n;
  const constants = { N: n, STEPS_A_UNIT: n, BLOCKS: blocks, THREADS: threads };
  const text = withData(withConstants(cuda.source.code, constants), data);
  const code = blocks && blocks !== 16 ? text.replace('// Sixteen blocks', '// The blocks') : text;
  return {
    target: { kind: 'cuda', source: { ...cuda.source, code } },
    measure: { launch: cuda.launch, ...splitMeasure(form).measure },
  };
}

/** Each program holds the GPU's result against the CPU's, prints both, and fails where they differ. */
function checkOf({ survey }: Profile): ResultCheck | undefined {
  const { stdout = '', exitCode } = survey?.output ?? {};
  if (exitCode === undefined) return undefined;
  const ok = exitCode === 0;
  const [, quantity, result, reference] = /^GPU (\w+) (\S+), CPU \w+ (\S+):/m.exec(stdout) ?? [];
  if (quantity) return { ok, quantity, result: result!, reference: reference! };
  const [fewest] = [...stdout.matchAll(/(\d+) of (\d+) right/g)].sort((a, b) => Number(a[1]) - Number(b[1]));
  return fewest && { ok, quantity: 'matching elements', result: fewest[1]!, reference: fewest[2]! };
}

/** A profile of such a program, with its variant's name and size, and its own verdict as the result. */
export function asVariant(profile: Profile, form: RunParameters): Profile {
  const workload = findWorkload(form.workload!);
  const variant = findVariant(workload, form.variant);
  const n = form.data?.kind === 'values' ? form.data.values.length : (form.n ?? variant.defaults.n);
  return {
    ...profile,
    title: `${workload.label} · ${variant.label}`,
    parameters: { ...profile.parameters, n },
    check: checkOf(profile),
  };
}
