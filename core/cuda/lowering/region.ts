import type { ArrayOfValues } from '../ir/debug';
import type { IrGlobal } from '../ir/syntax';

export type MemorySpace = 'heap' | 'shared' | 'local';

/** A variable in memory. */
export interface Region {
  space: MemorySpace;
  name: string;
  byteLength: number;
  align: number;
  global?: IrGlobal;
  /** In the probed form: the user's local variable that it is. */
  variable?: { name?: string } & ArrayOfValues;
  /** The pointer to it, once it has been placed. */
  address?: number;
}
