/** A block with which a bare kernel can be tried, from its device code. */
import type { Callable } from '../../program/callable';
import { DebugInfo } from '../ir/debug';
import { SHARED_SPACE, type IrInstruction, type IrModule, type IrOperand } from '../ir/syntax';

const [USUAL_THREADS, USUAL_SIDE] = [64, 16];

function operandsOf({ operands }: IrInstruction): IrOperand[] {
  return operands.flatMap((each) =>
    each.kind === 'expression' ? [each, ...operandsOf(each.instruction)] : each,
  );
}

const named = (operands: IrOperand[]): string[] =>
  operands.flatMap((each) => (each.kind === 'global' ? each.name : []));

const powerWithin = (count: number): number => 2 ** Math.floor(Math.log2(count));

/** It is square where the kernel reads `threadIdx.y`, and as large as the kernel's first shared array. */
export function blockFor(module: IrModule, name: string): Callable['block'] {
  const debug = new DebugInfo(module);
  const plain = (text: string): string => text.replace(/<.*/, '').replace(/.*::/, '');
  const kernel = [...module.functions.values()].findLast(
    (each) => each.kernel && plain(debug.nameOf(each)) === plain(name),
  );
  const reached = new Set(kernel ? [kernel.name] : []);
  let isPlane = false;
  for (const symbol of reached) {
    const blocks = module.functions.get(symbol)?.blocks ?? [];
    const operands = blocks.flatMap(({ instructions }) => instructions.flatMap(operandsOf));
    for (const each of named(operands)) reached.add(each);
    isPlane ||= operands.some(
      (each) =>
        each.kind === 'expression' &&
        each.instruction.opcode === 'getelementptr' &&
        named(operandsOf(each.instruction)).includes('threadIdx'),
    );
  }
  const shared = [...reached].flatMap((symbol) => {
    const global = module.globals.get(symbol);
    return global?.addressSpace === SHARED_SPACE ? [debug.variable(global).shape] : [];
  });
  const most = Number(/"nvvm\.maxntid"="(\d+)/.exec(kernel?.attributes ?? '')?.[1] ?? 1024);
  const tile = shared.find((shape) => shape.length === 2);
  const side = powerWithin(Math.min(Math.sqrt(most), ...(tile ?? [USUAL_SIDE])));
  // A shorter array holds a value for each warp.
  const row = shared.find((shape) => shape.length === 1 && shape[0]! > 32)?.[0] ?? USUAL_THREADS;
  return {
    threads: isPlane ? [side, side, 1] : [powerWithin(Math.min(most, row)), 1, 1],
    dynamicShared: shared.some((shape) => shape[0] === 0),
  };
}
