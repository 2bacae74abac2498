/** Traces of whole launches, as profilers outside the kernel record them. They become a program with no block times. */
import { badInput } from '../../profile/errors';
import { formatCount } from '../../profile/format';
import { volume, type Dim3 } from '../../profile/launch';
import type { Note, Profile } from '../../profile/profile';
import type { SurveyedCommand, SurveyedTransfer } from '../../profile/survey';
import { LIMITS } from '../limits';
import type { TimeReader } from './times';

const NO_BLOCK_TIMES: Note = {
  id: 'no-block-times',
  level: 'info',
  message:
    'This file times whole launches, so it has no timeline of blocks. To time the blocks of a CUDA kernel, add gridfold.cuh to it.',
};

const TO_DEVICE = /HtoD|Host-to-Device|memset/i;
const TO_HOST = /DtoH|Device-to-Host/i;

/** By the name that NVIDIA's tools give a copy or a memset. */
export function transferKind(name: string): SurveyedTransfer['kind'] {
  return TO_DEVICE.test(name) ? 'write' : TO_HOST.test(name) ? 'read' : 'copy';
}

/** One to three sides. Nothing where they are not those of a launch, as when a profiler writes zeros for unknown. */
export function shapeOf(sides: unknown, most = Infinity): Dim3 | undefined {
  if (!Array.isArray(sides) || sides.length === 0 || sides.length > 3) return undefined;
  if (!sides.every((side) => Number.isInteger(side) && side >= 1 && side < 2 ** 32)) return undefined;
  const [x, y = 1, z = 1] = sides as number[];
  return volume([x!, y, z]) <= most ? [x!, y, z] : undefined;
}

export class LaunchList {
  private readonly commands: (SurveyedCommand & { startNs: number })[] = [];
  hasLaunches = false;

  constructor(private readonly times: TimeReader) {}

  /** Takes the times as the file writes them. */
  add(command: SurveyedCommand, start: string | number, duration: number): void {
    if (this.commands.length === LIMITS.commands)
      throw badInput(`It has more than the limit of ${formatCount(LIMITS.commands)} launches and copies.`);
    if (this.times.unit !== 'ns')
      throw badInput('A list of launches is in units of time. Choose another --unit.');
    if (!(duration >= 0)) throw badInput('It ends before it starts.');
    const startNs = this.times.moment(start);
    const ns = Math.round((this.times.moment(start, duration) - startNs) * 1e3) / 1e3;
    this.commands.push({ ...command, startNs, ns });
    this.hasLaunches ||= command.kind === 'launch';
  }

  /** `devices` has a name for each device that ran a launch. */
  toProfile(title: string, devices: string[], notes: Note[]): Profile {
    const commands = this.commands.sort((a, b) => a.startNs - b.startNs);
    const origin = commands[0]?.startNs ?? 0;
    for (const command of commands) command.startNs -= origin;
    const name = [...new Set(devices)].filter(Boolean).join(', ');
    const message = `It holds the launches of ${devices.length} devices, which are listed and added up together.`;
    const several: Note[] = devices.length > 1 ? [{ id: 'several-devices', level: 'warning', message }] : [];
    return {
      kind: 'profile',
      title,
      origin: 'import',
      ...(name && { device: { name, software: false } }),
      survey: { commands },
      passes: [],
      traces: [],
      notes: [...notes, ...several, NO_BLOCK_TIMES],
    };
  }
}
