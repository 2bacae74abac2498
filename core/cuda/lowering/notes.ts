/** What a user should know about how a kernel runs on WebGPU. */
import type { DeviceKernel, LoweredKernel } from '../abi';
import type { RoundsReason } from './form';
import type { SsaValue } from './graph';
import { isOnDoubles } from './simplify';

export interface KernelTraits {
  /** The kernel's operations, before they were rewritten as WGSL. */
  values: SsaValue[];
  /** Only the resumable form has one. */
  reason?: RoundsReason;
  turns: number;
}

/** Passing a float to `printf` makes a double of it, and that is not worth a note. */
function computesDoubles(value: SsaValue): boolean {
  return value.op === 'atomic' ? value.number === 'f64' : value.op !== 'fpext' && isOnDoubles(value);
}

const REASONS: Record<RoundsReason, string> = {
  spins: 'a thread may wait for another in a loop',
  'warp-memory': 'WebGPU has nothing like __syncwarp() or volatile to keep a warp’s accesses in order',
  turns: 'its block has more threads than a workgroup of this device',
  warps: 'its warps of 32 cannot be this device’s subgroups',
  barriers: 'WebGPU cannot tell that all its threads reach each barrier',
};

export function notesOn({ name }: DeviceKernel, traits: KernelTraits): LoweredKernel['notes'] {
  const { values, reason, turns } = traits;
  const atomics = values.filter(({ op }) => op === 'atomic');
  const isFloatSum = ({ atomic, number }: SsaValue): boolean => atomic === 'add' && number![0] === 'f';
  const notes: [applies: boolean, id: string, message: string][] = [
    [
      values.some(computesDoubles),
      'emulated-double',
      'WebGPU has no double, so kernels compute it in integer arithmetic. Results are IEEE’s, but times are not those of a native double.',
    ],
    [
      atomics.some(isFloatSum),
      'emulated-atomic',
      'WebGPU has no atomicAdd for float or double, so it is a loop that tries again. Where many threads add to one address, it is far slower than NVIDIA’s.',
    ],
    [
      reason !== undefined,
      `resumable:${name}`,
      `${name} runs in rounds here, since ${REASONS[reason!]}. Its results are the same, but it is slower than on NVIDIA’s own runtime.`,
    ],
    [
      !reason && turns > 1,
      `turns:${name}`,
      `A block of ${name} has more threads than a workgroup of this device, so they run in ${turns} turns.`,
    ],
  ];
  return notes.filter(([applies]) => applies).map(([, id, message]) => ({ id, message }));
}
