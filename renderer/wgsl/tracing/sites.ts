import type { AccessSite } from '../../profile/trace';
import type { DataType } from '../types';
import { extentOf, slotSize, type Memory } from './memory';
import type { Address } from './places';

export interface StepSite {
  operation: string;
  line: number;
  input: DataType;
  output: DataType;
}

/** The places in the source that record something. A log names them by their index. */
export class Sites {
  readonly accesses: AccessSite[] = [];
  readonly steps: StepSite[] = [];

  constructor(readonly memories: Memory[]) {}

  /** Gives WGSL for the site's index. Behind a pointer parameter there is a site for each variable it may point at. */
  addAccess({ space, type, memory }: Address, kind: AccessSite['kind'], line: number): string {
    const first = this.accesses.length;
    const atomic = type.kind === 'scalar' && type.atomic;
    const candidates =
      typeof memory === 'string' ? this.memories.filter((each) => each.space === space) : [memory];
    for (const candidate of candidates) {
      const width = Math.ceil(extentOf(space, type) / slotSize(candidate));
      this.accesses.push({ variable: this.memories.indexOf(candidate), kind, atomic, line, width });
    }
    return typeof memory === 'string' ? `${first}u + ${memory}` : `${first}u`;
  }

  addStep(step: StepSite): number {
    return this.steps.push(step) - 1;
  }
}
