/** A program's launches are numbered from 0 among themselves, with the other commands left out. */
import { badInput, choices } from '../profile/errors';
import { countOf } from '../profile/format';
import { kernelTotals, launchesOf, type Survey } from '../profile/survey';
import type { Command, LaunchCommand, Program } from './program';

/** Whether a survey lists it. */
export function isListed(command: Command): command is Exclude<Command, { kind: 'allocate' }> {
  return command.kind !== 'allocate' && !(command.kind === 'write' && command.internal);
}

/** A program's commands are only added to, so each is looked at once however often its launches are asked for. */
const scans = new WeakMap<Program['commands'], { end: number; positions: number[] }>();

/** The index among the commands of each launch. */
export function launchPositions({ commands }: Pick<Program, 'commands'>): readonly number[] {
  const { end, positions } = scans.get(commands) ?? { end: 0, positions: [] };
  const added = commands.slice(end).flatMap(({ kind }, at) => (kind === 'launch' ? [end + at] : []));
  const scan = { end: commands.length, positions: added.length > 0 ? positions.concat(added) : positions };
  scans.set(commands, scan);
  return scan.positions;
}

export function launchesIn({ commands }: Program): LaunchCommand[] {
  return commands.filter((command) => command.kind === 'launch');
}

/** The name of the source that a launch runs. */
export function sourceOfLaunch({ modules, kernels }: Program, { kernel }: LaunchCommand): string {
  return modules[kernels[kernel]!.module]!.source;
}

/** How many launches, from the first on, can be replayed. */
export function replayableLaunches(program: Program): number {
  return launchPositions(program).filter((position) => position < (program.cutAt ?? Infinity)).length;
}

/** A kernel's name as it is shown, or without its template's arguments, or else its entry point. */
function launchNamed(program: Program, launches: LaunchCommand[], name: string): number {
  const kernels = launches.map(({ kernel }) => program.kernels[kernel]!);
  const found = [
    kernels.findIndex((kernel) => kernel.name === name),
    kernels.findIndex((kernel) => kernel.name.split(/[<(]/)[0] === name),
    kernels.findIndex(({ entry }) => entry === name),
  ].find((index) => index >= 0);
  if (found !== undefined) return found;
  const names = [...new Set(kernels.map((kernel) => kernel.name))];
  throw badInput(`The program launches no kernel named ${name}. ${choices(names)}`);
}

/** The number of the launch that was asked for by its number or by its kernel's name. */
export function findLaunch(program: Program, asked: number | string): number {
  const launches = launchesIn(program);
  const launch = typeof asked === 'number' ? asked : launchNamed(program, launches, asked);
  if (!launches[launch]) {
    const has = countOf(launches.length, 'launch', 'launches');
    throw badInput(
      `There is no launch ${launch}: the program has ${has}${launches.length > 0 ? ', numbered from 0' : ''}.`,
    );
  }
  const replayable = replayableLaunches(program);
  if (launch >= replayable) {
    throw badInput(
      `Launch ${launch} cannot be profiled, since the data before it was too much to keep. Only the first ${countOf(replayable, 'launch', 'launches')} can be.`,
    );
  }
  return launch;
}

/** The first launch of the kernel with the most time, among the kernels of `source` where that is given. */
export function busiestLaunch(program: Program, survey: Survey, source?: string): number | undefined {
  const commands = launchesIn(program);
  const replayable = replayableLaunches(program);
  const launches = launchesOf(survey);
  const eligible = (launch: number): boolean => {
    const inSource = source === undefined || sourceOfLaunch(program, commands[launch]!) === source;
    // What stands in for a library is not the user's to tune.
    if (program.kernels[commands[launch]!.kernel]!.emulated?.includes('cuBLAS')) return false;
    // An indirect launch may turn out to have no blocks.
    return launch < replayable && inSource && !launches[launch]!.blocks?.includes(0);
  };
  for (const total of kernelTotals(survey)) {
    const first = launches.findIndex(({ kernel }, launch) => kernel === total.kernel && eligible(launch));
    if (first >= 0) return first;
  }
  return undefined;
}
