/** Where errors lie among a block's stages. */
import { accessesOf, type Access } from '../accesses';
import type { BlockTrace } from '../block-trace';
import { grouped } from '../collections';
import { elementOf } from '../elements';
import type { Fault } from '../faults';
import type { Profile } from '../profile';
import { WARP } from '../warp-model';
import { indexOf, type CellAxis, type Stage, type StageFacts } from './stage';

/** The axis whose cells a stage's `raced` and `lost` count. */
export function markedAxis({
  kind,
  source,
  target,
}: Pick<Stage, 'kind' | 'source' | 'target'>): CellAxis | undefined {
  return kind === 'combine' ? target.axis : [target.axis, source.axis].find((axis) => axis.kind === 'memory');
}

function cellsNamed(step: StageFacts, variable: string, elements: number[]): number[] {
  const axis = markedAxis(step);
  const band = axis?.bands.find(({ name, outside }) => name === variable && !outside);
  return band
    ? Array.from({ length: band.length }, (_, at) => band.start + at).filter((cell) =>
        elements.includes(indexOf(axis!, cell)),
      )
    : [];
}

function faultsIn({ faults = [], launch = 0 }: Profile, { block }: StageFacts): Fault[] {
  return faults.filter(
    (fault) =>
      fault.launch === launch + block.pass &&
      fault.target &&
      (fault.accesses?.[0]?.block ?? 0) === block.block,
  );
}

/**
 * The elements at which the record has a race's two lines in two threads, between the same barriers. A warp's own
 * barriers are not followed here, so where the kernel has any, only threads of different warps count.
 */
function racedElements(trace: BlockTrace, { places, target }: Fault, interval: number | undefined): number[] {
  const size = trace.sites.some(({ kind }) => kind === 'warp') ? WARP : 1;
  const accesses = accessesOf(trace).filter(
    (access) => access.interval === interval && access.variable.name === target!.variable,
  );
  const [writing, other = writing] = places.map(({ line }) => line);
  const meet = (write: Access, access: Access): boolean =>
    access.site.line === other &&
    Math.floor(access.thread / size) !== Math.floor(write.thread / size) &&
    !(access.site.atomic && write.site.atomic);
  return grouped(accesses, ({ slot }) => slot)
    .filter((own) =>
      own.some(
        (write) =>
          write.site.kind !== 'read' &&
          write.site.line === writing &&
          own.some((access) => meet(write, access)),
      ),
    )
    .map(([first]) => elementOf(first!));
}

/** The slot of each race's first case, as the checked run found it, and the others that the same lines race for then. */
export function racedCells(profile: Profile, trace: BlockTrace, step: StageFacts): Set<number> {
  const races = faultsIn(profile, step).filter(
    ({ id, harmless, accesses }) =>
      /^(?:global-)?race$/.test(id) && !harmless && accesses?.[0]?.interval === step.interval,
  );
  return new Set(
    races.flatMap((race) =>
      cellsNamed(step, race.target!.variable, [
        race.target!.index,
        ...racedElements(trace, race, step.interval),
      ]),
    ),
  );
}

/** A slot is marked as lost from the stage that last writes it. */
export function lostCells(profile: Profile, step: StageFacts, isLast: boolean): Set<number> {
  const cells = faultsIn(profile, step).flatMap(({ id, cause, target, accesses: [write] = [] }) => {
    if (id !== 'lost-value' || cause === 'counted-twice') return [];
    const first = step.interval! >= (write?.interval ?? 0) ? [target!.index] : [];
    return cellsNamed(step, target!.variable, [...first, ...(isLast ? (target!.others ?? []) : [])]);
  });
  return new Set(cells);
}

/** The stage that shows a fault best; nothing where it happened beyond what was traced. */
export function stageOfFault(stages: Stage[], { id, accesses: [first] = [] }: Fault): number | undefined {
  const own = ({ block }: Stage): boolean => block.pass === stages[0]!.block.pass;
  const then = (stage: Stage): boolean => own(stage) && stage.interval === first?.interval;
  const candidates = [
    id === 'global-race' ? stages.findIndex(({ label }) => label === 'race' || label === 'last store') : -1,
    id === 'lost-value'
      ? stages.findLastIndex((stage) => own(stage) && (stage.kind === 'memory' || stage.kind === 'lanes'))
      : -1,
    stages.findIndex((stage) => then(stage) && stage.line === first?.line),
    first?.interval === undefined
      ? stages.findIndex(({ line }) => first && line === first.line)
      : stages.findIndex((stage) => own(stage) && stage.interval! >= first.interval!),
  ];
  return candidates.find((index) => index >= 0);
}
