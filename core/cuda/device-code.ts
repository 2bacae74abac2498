/** A program's kernels, lowered for a device when they are first launched there. */
import type { DeviceReport } from '../profile/device';
import { badInput } from '../profile/errors';
import type { Dim3 } from '../profile/launch';
import type { Note } from '../profile/profile';
import type { Program } from '../program/program';
import type { DeviceModule, LoweredKernel, LoweringTarget } from './abi';
import { readDeviceModule } from './lowering';
import { layOutGlobals } from './runtime/heap';

type NotedKernel = Omit<LoweredKernel, 'notes'> & { notes: Note[] };

const COUNTED_CLOCK: Note = {
  id: 'device-clock',
  level: 'warning',
  message:
    'A software adapter has no clock that a kernel can read, so clock() counts events there. Its values give an order, and are not time.',
};

const TICKED_CLOCK: Note = {
  id: 'device-clock',
  level: 'info',
  message:
    'In a kernel, clock() reads Gridfold’s ticker. It gives ns, in steps of a few hundred, not the card’s cycles.',
};

export class DeviceCode {
  /** Reruns and replays of one program follow each other, so the last one's work is kept. */
  private static last?: DeviceCode;

  static of(ir: string): DeviceCode {
    if (DeviceCode.last?.ir !== ir) DeviceCode.last = new DeviceCode(ir);
    return DeviceCode.last;
  }

  readonly module: DeviceModule;
  readonly layout: ReturnType<typeof layOutGlobals>;
  private readonly lowered = new Map<string, NotedKernel>();

  private constructor(readonly ir: string) {
    this.module = readDeviceModule(ir);
    this.layout = layOutGlobals(this.module.globals);
  }

  lower(
    { symbol, sharedBytes, floats }: { symbol: string; sharedBytes: number } & Pick<LoweringTarget, 'floats'>,
    threads: Dim3,
    { limits, subgroupSize, software }: DeviceReport,
    addresses = this.layout.addresses,
  ): NotedKernel {
    const key = JSON.stringify([
      symbol,
      threads,
      sharedBytes,
      floats,
      limits,
      subgroupSize,
      software,
      addresses,
    ]);
    const known = this.lowered.get(key);
    if (known) return known;
    const kernel = this.module.kernels.find((each) => each.symbol === symbol);
    if (!kernel) throw badInput(`The program's device code has no kernel ${symbol}.`);
    const made = this.module.lower(kernel, {
      threads,
      dynamicSharedBytes: sharedBytes,
      addresses,
      limits,
      subgroupSize,
      software,
      floats,
    });
    const lowered: NotedKernel = {
      ...made,
      kernel: {
        ...made.kernel,
        threads,
        lowered: { symbol, sharedBytes, ...(floats === 'exact' && { floats }) },
      },
      notes: made.notes.map((note) => ({ level: 'info', ...note })),
    };
    if (made.kernel.clockFunction) lowered.notes.push(software ? COUNTED_CLOCK : TICKED_CLOCK);
    this.lowered.set(key, lowered);
    return lowered;
  }
}

/** A saved CUDA program as it runs on this device, whose limits may call for other WGSL. */
export function relower(program: Program, device: DeviceReport): Program {
  if (!program.deviceIr) return program;
  const code = DeviceCode.of(program.deviceIr);
  const modules = [...program.modules];
  const notes = [...(program.notes ?? [])];
  const kernels = program.kernels.map((kernel) => {
    if (!kernel.lowered || !kernel.threads) return kernel;
    const fresh = code.lower(kernel.lowered, kernel.threads, device, program.globalAddresses);
    modules[kernel.module] = fresh.module;
    notes.push(...fresh.notes.filter(({ id }) => !notes.some((known) => known.id === id)));
    return { ...fresh.kernel, module: kernel.module };
  });
  const isSame = modules.every((module, index) => module.code === program.modules[index]!.code);
  // A file does not keep the probed forms.
  return isSame ? { ...program, modules } : { ...program, id: `${program.id}+`, modules, kernels, notes };
}
