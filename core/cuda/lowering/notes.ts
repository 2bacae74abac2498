/** What a user should know about how a kernel runs on WebGPU. */
import { isFloat } from '../../profile/sites';
import type { DeviceKernel, LoweredKernel, LoweringTarget } from '../abi';
import { needsLocks } from './atomics';
import { mayFlush } from './floats';
import type { RoundsReason } from './form';
import type { SsaValue } from './graph';
import type { SpaceFinder } from './pointers';
import { isOnDoubles } from './simplify';

export type KernelTraits = Record<
  'hasFloats' | 'hasDoubles' | 'hasHalves' | 'readsClock' | 'queuesSums' | 'retriesSums' | 'takesLocks',
  boolean
>;

type NotedForm = KernelTraits & { reason?: RoundsReason; threadsPerInvocation: number };

/** `values` are the kernel's operations, before they are rewritten as WGSL. */
export function traitsOf(
  values: SsaValue[],
  spacesOf: SpaceFinder,
  queued: Map<SsaValue, number>,
): KernelTraits {
  const sums = values.filter(({ atomic, number }) => atomic === 'add' && isFloat(number));
  return {
    hasFloats: values.some(mayFlush),
    // Passing a float to `printf` makes a double of it, and that is not worth a note.
    hasDoubles: values.some(
      (value) => value.number === 'f64' || (value.op !== 'fpext' && isOnDoubles(value)),
    ),
    // Where halves are only stored, the few instructions that convert them hide behind the memory.
    hasHalves: values.some(({ callee }) => /^b?f16_(?!to_|from_)/.test(callee ?? '')),
    readsClock: values.some(({ op }) => op === 'clock'),
    queuesSums: queued.size > 0,
    // In shared memory NVIDIA's is such a loop too.
    retriesSums: sums.some((sum) => !queued.has(sum) && spacesOf(sum.args[0]!).includes('heap')),
    takesLocks: needsLocks(values),
  };
}

/** Whether it is the kernel of cublas_v2.h. */
function isReference({ symbol }: DeviceKernel): boolean {
  return symbol.includes('__gridfold_blas');
}

/** What makes a kernel's time that of an emulation. */
export function emulatedIn(kernel: DeviceKernel, form: NotedForm, { floats }: LoweringTarget): string[] {
  const parts = {
    cuBLAS: isReference(kernel),
    doubles: form.hasDoubles,
    '16-bit arithmetic': form.hasHalves,
    subnormals: floats === 'exact',
    atomics: form.retriesSums || form.takesLocks,
    'waits between threads': form.reason !== undefined,
  };
  return Object.entries(parts).flatMap(([name, applies]) => (applies ? name : []));
}

const REASONS: Record<RoundsReason, string> = {
  spins: 'a thread may wait for another in a loop',
  size: 'its block has more threads than a workgroup of this device',
  warps: 'its warps of 32 cannot be this device’s subgroups',
  barriers: 'WebGPU cannot tell that all its threads reach each barrier',
};

export function notesOn(
  kernel: DeviceKernel,
  form: NotedForm,
  { floats }: LoweringTarget,
): LoweredKernel['notes'] {
  const [{ name }, { reason, threadsPerInvocation }] = [kernel, form];
  const notes: [applies: boolean, id: string, message: string][] = [
    [
      isReference(kernel),
      'cublas-reference',
      'cuBLAS’s products are computed by a plain kernel, as a reference to check against. Its time is not cuBLAS’s, and its last digits may differ.',
    ],
    [
      form.hasDoubles,
      'emulated-double',
      'WebGPU has no double, so kernels compute it in integer arithmetic. Results are IEEE’s, but times are not those of a native double.',
    ],
    [
      form.hasHalves,
      'emulated-half',
      'Kernels compute half and bfloat16 in 32-bit arithmetic, one number at a time. Results are NVIDIA’s, but times are not.',
    ],
    [
      form.retriesSums,
      'emulated-atomic',
      'WebGPU has no atomicAdd for floats, so it is a loop that tries again. Where many threads add to one address, it is far slower than NVIDIA’s.',
    ],
    [
      floats === 'exact',
      `subnormals:${name}`,
      `${name} meets floats below 1.2e-38, which WebGPU may flush to zero, so it computes them in integer arithmetic. Results are NVIDIA’s, but times are not.`,
    ],
    [
      reason !== undefined,
      `resumable:${name}`,
      `${name} runs in rounds here, since ${REASONS[reason!]}. Its results are the same, but it is slower than on NVIDIA’s own runtime.`,
    ],
    [
      !reason && threadsPerInvocation > 1,
      `turns:${name}`,
      `A block of ${name} has more threads than a workgroup of this device, so they run in ${threadsPerInvocation} turns.`,
    ],
  ];
  return notes.filter(([applies]) => applies).map(([, id, message]) => ({ id, message }));
}
