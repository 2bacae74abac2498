/** A step's moves as statements, such as `sums[i] = sums[i] + sums[i + 64]`, written from the data flow. */
import { grouped } from '../collections';
import { elementOf, numberName, numberWithin } from '../elements';
import { copiedFrom, numberOf } from '../flow/formula';
import { slotOf, type FlowNode, type MemoryNode } from '../flow/node';
import { formatCount } from '../format';
import type { Computation } from './arithmetic';
import type { Source, Spot } from './held';
import type { StageFacts } from './stage';

const MOST_FORMS = 2;
const LONGEST = 90;

function indexAt({ lane, access }: Spot): number {
  return lane?.thread ?? elementOf(slotOf(access!));
}

function laneName({ named }: { named?: FlowNode }): string {
  return named?.name ?? 'value';
}

function shifted(distance: number): string {
  return distance === 0 ? 'i' : `i ${distance < 0 ? '−' : '+'} ${formatCount(Math.abs(distance))}`;
}

function partOf({ variable, offset }: MemoryNode): string {
  return numberWithin(variable, offset)?.part ?? '';
}

/** With `fixed`, indices are written relative to the target's `i`, but for those spots. */
function statementOf(
  computation: Computation,
  fixed?: Set<string>,
  isFixedTarget = false,
): string | undefined {
  const { spot, thread, exchange } = computation.last;
  const textOf = (node: FlowNode, source: Source | undefined): string => {
    if (!source) return node.name ?? numberOf(node);
    const { access, lane, held } = source;
    if (lane && !exchange && node.name) return node.name;
    if (lane) {
      const other = /xor/i.test(exchange?.site.operation ?? '')
        ? `i ^ ${lane.thread ^ thread}`
        : shifted(lane.thread - thread);
      return lane.thread === thread
        ? laneName(held!)
        : `(${laneName(held!)} of lane ${fixed && !fixed.has(source.key) ? other : lane.thread})`;
    }
    // A register that holds a copy of a cell is named as the source names it.
    if (node.kind === 'set') return copiedFrom(node, ({ name }) => name !== undefined).name ?? numberOf(node);
    if (!fixed || fixed.has(source.key)) return numberName(slotOf(access!));
    const distance = indexAt(source) - indexAt(spot);
    const isKin = source.medium !== 'global' || distance === 0;
    return `${access!.variable.name}[${isKin ? shifted(distance) : '…'}]${partOf(access!)}`;
  };
  const right = computation.written(textOf);
  const { access } = spot;
  const left = !access
    ? laneName(computation.last)
    : fixed && !isFixedTarget
      ? `${access.variable.name}[i]${partOf(access)}`
      : numberName(slotOf(access));
  return right === undefined || right.length > LONGEST || right.includes('?')
    ? undefined
    : `${left} = ${right}`;
}

/** `each` holds for every move, with `i` for its cell's index. Where none does, `example` is the first move's. */
export function statementsOf({ moves, cut }: StageFacts): { each?: string[]; example?: string } {
  const computations = moves.flatMap(({ parts = [] }) =>
    parts.length > MOST_FORMS ? (parts.find(({ operator }) => operator) ?? parts[0]!) : parts,
  );
  const [first] = computations;
  if (!first || cut) return {};
  if (grouped(computations, ({ last }) => last.thread).length === 1 && computations.length <= MOST_FORMS) {
    const each = computations.flatMap((computation) => statementOf(computation) ?? []);
    return each.length === computations.length ? { each } : {};
  }
  const keysOf = ({ sources, last }: Computation): string[] => [
    last.spot.key,
    ...Array.from(sources.values(), ({ key }) => key),
  ];
  const fixed = new Set(
    keysOf(first)
      .slice(0, 8)
      .filter((key) => computations.every((each) => keysOf(each).includes(key))),
  );
  const oneTarget = computations.every(({ last }) => last.spot.key === first.last.spot.key);
  const forms = new Set<string | undefined>();
  for (const computation of computations) {
    if (forms.add(statementOf(computation, fixed, oneTarget)).size > MOST_FORMS || forms.has(undefined))
      return { example: statementOf(first) };
  }
  const each = ([...forms] as string[]).filter((form) => new Set(form.split(' = ')).size > 1);
  return each.length > 0 ? { each } : {};
}

/** How far each move reaches from its own cell, where all reach equally far for one other. */
export function distanceOf({ source, target, moves, comparisons }: StageFacts): number | undefined {
  if (source.axis !== target.axis) return undefined;
  const pairs =
    comparisons.length > 0
      ? comparisons.map(({ cells }) => cells)
      : moves.flatMap(({ from, to }) => from.filter((cell) => cell !== to).map((cell) => [cell, to]));
  const distances = new Set(pairs.map(([a, b]) => Math.abs(a! - b!)));
  const inOneBand = pairs.every(([a, b]) =>
    source.axis.bands.every(({ start }) => a! < start === b! < start),
  );
  return distances.size === 1 && inOneBand ? [...distances][0] : undefined;
}
