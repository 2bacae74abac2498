/**
 * CUDA kernels as WGSL. docs/cuda-kernels.md describes the method. In order: `expand` inlines a kernel into one graph,
 * `promote` and `simplify` make SSA values of its variables, `lockstep` marks where threads wait, `effects` and
 * `waits` rewrite memory and warps as WGSL, `flow` and `structure` make statements, and `module` writes them out.
 */
import type { DeviceKernel, DeviceModule, DeviceRefusal } from '../abi';
import { parseIr } from '../ir/parse';
import { roundUp, type IrFunction } from '../ir/syntax';
import { KernelExpander } from './expand';
import { argumentLayout } from './kernel-function';
import type { LoweringJob } from './form';
import { followedArguments } from './followed';
import { ModuleGlobals } from './globals';
import { valuesOf } from './graph';
import { placeShared } from './layout';
import { lowerKernel } from './lower';
import { promote } from './promote';

function describeKernel(globals: ModuleGlobals, of: IrFunction, refusals: DeviceRefusal[]): DeviceKernel {
  const { debug } = globals;
  const { code, regions } = new KernelExpander(globals, of, undefined, false);
  // Clang makes a double of it in kernels, and 16 bytes on the host.
  if (debug.takesType(of, 'long double')) code.refuse('long double is not supported in kernels. Use double.');
  refusals.push(...code.refusals);
  const parameters = argumentLayout(of).map(({ offset, type }, index) => {
    const { name = `parameter ${index + 1}`, pointers } = debug.parameter(of, index);
    return {
      name,
      offset,
      byteLength: type.size,
      pointers: pointers.map((each) => ({ ...each, offset: offset + each.offset })),
    };
  });
  const bounds = /"nvvm\.maxntid"="(\d+)/.exec(of.attributes)?.[1];
  const { source, line } = debug.place(of.debug) ?? code.place;
  return {
    symbol: of.name,
    name: debug.nameOf(of),
    place: { source, line },
    parameters,
    argumentBytes: roundUp(
      Math.max(1, ...parameters.map(({ offset, byteLength }) => offset + byteLength)),
      16,
    ),
    staticSharedBytes: placeShared(
      regions.filter(({ space }) => space === 'shared'),
      0,
    ),
    maxThreads: bounds === undefined ? undefined : Number(bounds),
    globals: globals.reachedFrom(regions.map(({ global }) => global!)),
    reports: valuesOf(code.graph).some(({ op }) => op === 'print' || op === 'fault'),
    followed: followedArguments(promote(code.graph)),
  };
}

/** `ir` is what Clang makes of a program's device half, unoptimised and with debug information. */
export function readDeviceModule(ir: string, afterPass?: LoweringJob['afterPass']): DeviceModule {
  const globals = new ModuleGlobals(parseIr(ir));
  const refusals: DeviceRefusal[] = [];
  const kernels = [...globals.module.functions.values()].filter(({ kernel }) => kernel);
  return {
    kernels: kernels.map((kernel) => describeKernel(globals, kernel, refusals)),
    globals: globals.inHeap.map((global) => globals.describe(global)),
    refusals: [
      ...new Map(refusals.map((each) => [[each.source, each.line, each.message].join(), each])).values(),
    ].sort((a, b) => a.line - b.line),
    initialBytes: (global, addresses) => globals.initialBytes(global, addresses),
    lower: (kernel, target) => lowerKernel({ globals, kernel, target, afterPass }),
  };
}
