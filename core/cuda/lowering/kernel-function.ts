/** What a kernel's IR function says before it is lowered: the layout of its arguments, and where it ends. */
import type { CodePlace } from '../ir/debug';
import { roundUp, type IrFunction, type IrType } from '../ir/syntax';
import type { ModuleGlobals } from './globals';

/** Where each of a kernel's arguments lies in their uniform. */
export function argumentLayout(kernel: IrFunction): { offset: number; type: IrType }[] {
  let end = 0;
  return kernel.parameters.map(({ type: passed, byValue: type = passed }) => {
    const offset = roundUp(end, Math.max(4, type.align));
    end = offset + type.size;
    return { offset, type };
  });
}

/** The kernel's closing brace. */
export function endOf({ debug }: ModuleGlobals, kernel: IrFunction): CodePlace | undefined {
  const last = kernel.blocks
    .flatMap(({ instructions }) => instructions)
    .findLast(({ opcode }) => opcode === 'ret');
  return debug.place(last?.location);
}
