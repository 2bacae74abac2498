/** Makes a profile of a native run, and joins it to WebGPU's where that ran the same launch. */
import { stepOf } from '../formats/import/assemble';
import { errorsOf } from '../profile/findings';
import { countOf, formatCount, formatDim } from '../profile/format';
import { volume, type Pass } from '../profile/launch';
import type { NativeRun } from '../profile/native';
import type { Note, Profile } from '../profile/profile';
import { median, summarize } from '../profile/statistics';
import { launchesOf } from '../profile/survey';
import type { Timeline } from '../profile/timeline';
import type { NativeJob, NativeRecord, Repeats } from './job';
import { bareName, commandsOf, entriesOf, type LogEntry } from './log';
import { BAR_BYTES, MOST_BLOCKS, splitStride } from './ptx';
import { readBars, withStages } from './stamps';

/** Stamped bars still describe the plain run where they cost no more than either. */
const FAITHFUL = { ratio: 1.15, ns: 1000 };

function samplesOf(log: LogEntry[], form: string): number[] {
  return entriesOf(log, 'sample').flatMap((sample) => (sample.form === form ? [sample.ns] : []));
}

function timelineOf({ log, bars, stages, barriers }: Repeats): Timeline | undefined {
  const times = bars && readBars(bars);
  if (!times?.block.length) return undefined;
  const [plain, stamped, staged] = ['plain', 'bars', 'stages'].map((form) =>
    median(samplesOf(log, form)),
  ) as [number, number, number];
  const agreement = {
    ratio: stamped / plain,
    agrees: stamped <= Math.max(plain * FAITHFUL.ratio, plain + FAITHFUL.ns),
  };
  const timeline = { ...times, resolution: stepOf(times), agreement };
  const split = stages ? withStages(timeline, stages, barriers, bars!.length / BAR_BYTES) : timeline;
  return split.stages ? { ...split, stagesRatio: staged / plain } : split;
}

function notesOf(
  { output, timedOutput, log, repeats, unstamped }: NativeRecord,
  blocks: number,
  timeline?: Timeline,
): Note[] {
  const [cut] = entriesOf(log, 'stop');
  const stopped = cut ? `It was stopped, since ${cut.reason}.` : !output.stopped && timedOutput?.stopped;
  const failed = entriesOf(log, 'launch').findIndex(({ ns }) => ns < 0);
  const repeated = repeats && samplesOf(repeats.log, 'plain').length > 0;
  const reason =
    repeats && !repeated
      ? (entriesOf(repeats.log, 'stop')[0]?.reason ?? 'another run of the program did not reach it in time')
      : (unstamped ?? (blocks > MOST_BLOCKS && `it has more than ${formatCount(MOST_BLOCKS)} blocks`));
  const missing = timeline ? blocks - timeline.block.length : 0;
  const warnings = [
    stopped &&
      `Only the first launches on NVIDIA are listed, as the run that timed them did not end. ${stopped}`,
    failed >= 0 && `Launch ${failed} failed on NVIDIA.`,
    reason && `The blocks of this launch were not clocked on NVIDIA: ${reason}.`,
    missing > 0 && `${countOf(missing, 'block')} left no stamp on NVIDIA. The figures describe the others.`,
  ].filter((message) => typeof message === 'string');
  const notes = warnings.map((message, index): Note => ({
    id: `native-${index}`,
    level: 'warning',
    message,
  }));
  const message = `One bar in ${formatCount(splitStride(blocks))} is split into stages.`;
  return timeline?.stages && splitStride(blocks) > 1
    ? [...notes, { id: 'stages-sampled', level: 'info', message }]
    : notes;
}

/** `described` has the title, the source and the parameters. */
export function nativeProfile(
  record: NativeRecord,
  { compiler, card }: { compiler: string; card: string },
  described: Pick<Profile, 'title' | 'source' | 'parameters'>,
): Profile & { native: NativeRun } {
  const { output, log, repeats, launch } = record;
  const [device] = entriesOf(log, 'device');
  const survey = { language: 'cuda' as const, commands: commandsOf(log), output };
  const logged = entriesOf(log, 'launch')[launch ?? -1];
  const passes: Pass[] = logged
    ? [{ name: launchesOf(survey)[launch!]!.kernel, blocks: logged.blocks, threads: logged.threads }]
    : [];
  const samples = samplesOf(repeats?.log ?? [], 'plain');
  if (samples.length === 0 && logged && logged.ns > 0) samples.push(logged.ns);
  const timeline = repeats && timelineOf(repeats);
  const native: NativeRun = {
    compiler,
    device: device?.name ?? card,
    multiprocessors: device?.multiprocessors,
    output,
    commands: survey.commands,
    kernelNs: samples.length > 0 ? summarize(samples) : undefined,
    occupancy: logged &&
      device && {
        registers: logged.registers,
        blocks: logged.blocksPerMultiprocessor,
        share:
          (logged.blocksPerMultiprocessor * 32 * Math.ceil(volume(logged.threads) / 32)) /
          device.threadsPerMultiprocessor,
      },
  };
  return {
    ...described,
    kind: 'profile',
    origin: 'run',
    createdAt: new Date().toISOString(),
    device: { name: native.device, software: false },
    survey,
    launch,
    passes,
    timeline,
    native,
    traces: [],
    notes: notesOf(record, logged ? volume(logged.blocks) : 0, timeline),
  };
}

/** How the native run is to know the launch that WebGPU profiled. Libraries may launch other kernels there. */
export function sameLaunch({ survey, launch }: Profile): NativeJob['launch'] {
  if (launch === undefined) return undefined;
  const names = launchesOf(survey!).map(({ kernel }) => bareName(kernel));
  const kernel = names[launch]!;
  return { kernel, nth: names.slice(0, launch).filter((name) => name === kernel).length };
}

export function withoutTree(profile: Profile, reason: string): Profile {
  const message = `It has no tree or checks, which come from WebGPU. ${reason}`;
  return { ...profile, notes: [{ id: 'not-instrumented', level: 'warning', message }, ...profile.notes] };
}

/** WebGPU's profile with NVIDIA's times. Where the two are not of one launch, it is NVIDIA's alone. */
export function joined(webGpu: Profile, native: Profile): Profile {
  const [[theirs], [own]] = [webGpu.passes, native.passes];
  const shapeOf = ({ name, blocks, threads }: Pass): string =>
    `${bareName(name)}<<<${formatDim(blocks)}, ${formatDim(threads!)}>>>`;
  // A program that went on without the memory that it asked for has run on null pointers.
  const noRoom = webGpu.notes.find(({ id, message }) => id === 'failed-call' && message.includes('cudaErrorMemoryAllocation'));
  if (noRoom && !native.native!.agrees) return withoutTree(native, noRoom.message);
  if (!own || (theirs && shapeOf(own) === shapeOf(theirs))) {
    const timeline = native.timeline ?? webGpu.timeline;
    return { ...webGpu, timeline, native: native.native, notes: [...native.notes, ...webGpu.notes] };
  }
  const errors = errorsOf(webGpu).length;
  const reasons = [
    theirs
      ? `There the launch is ${shapeOf(theirs)}, and on NVIDIA ${shapeOf(own)}.`
      : (webGpu.survey?.output?.stopped ?? 'There the program launches nothing.'),
    ...webGpu.notes.filter(({ level }) => level === 'warning').map(({ message }) => message),
    ...(errors > 0 ? [`A run on WebGPU alone shows ${countOf(errors, 'error')}.`] : []),
  ];
  return withoutTree(native, reasons.join(' '));
}
