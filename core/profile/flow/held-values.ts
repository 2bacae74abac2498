import type { FlowNode } from './node';

/** The node whose value each part of some memory holds now. A `grain` is the fewest bytes that are ever written at once. */
export class HeldValues {
  private readonly nodes = new Map<number, FlowNode>();

  constructor(private readonly grain: number) {}

  at(address: number): FlowNode | undefined {
    return this.nodes.get(Math.floor(address / this.grain));
  }

  put(address: number, size: number, node: FlowNode): void {
    for (let part = Math.floor(address / this.grain); part * this.grain < address + size; part++)
      this.nodes.set(part, node);
  }

  /** The distinct nodes that hold some bytes, in order; `undefined` stands for those that nothing wrote. */
  over(address: number, size: number): (FlowNode | undefined)[] {
    const found = [this.at(address)];
    for (let at = address + this.grain; at < address + size; at += this.grain)
      if (this.at(at) !== found.at(-1)) found.push(this.at(at));
    return found;
  }

  drop(isStale: (node: FlowNode) => boolean): void {
    for (const [part, node] of this.nodes) if (isStale(node)) this.nodes.delete(part);
  }
}
