/** Makes a profile of a native run, and joins it to WebGPU's where that ran the same launch. */
import { stepOf } from '../formats/import/assemble';
import { entryOf } from '../profile/collections';
import { errorsOf } from '../profile/findings';
import { countOf, formatCount, formatDim } from '../profile/format';
import { emulatedBy, volume, type Pass } from '../profile/launch';
import type { Note, Profile, Timing } from '../profile/profile';
import { median, summarize } from '../profile/statistics';
import { launchesOf, transferNs, type Survey, type SurveyedCommand } from '../profile/survey';
import type { Timeline } from '../profile/timeline';
import { WARP } from '../profile/warp-model';
import type { Agreement } from './agreement';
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

/** Where the launch could not be repeated, it has the one reading of `survey`. */
function timingOf(survey: Survey, launch: number, log: LogEntry[] = []): Timing | undefined {
  const repeated = samplesOf(log, 'plain');
  const samplesNs = repeated.length > 0 ? repeated : [launchesOf(survey)[launch]!.ns ?? 0];
  if (!samplesNs[0]) return undefined;
  const samples = Float64Array.from(samplesNs);
  return {
    timer: 'events',
    cache: 'warm',
    kernelNs: summarize(samples),
    samplesNs,
    dropped: 0,
    batch: 1,
    stoppedBy: 'count',
    timerStepNs: stepOf({ start: samples, end: samples }) ?? 1,
    emptyPassNs: median(samplesOf(log, 'empty')) || 0,
    submitNs: median(samplesOf(log, 'submit')) || 0,
    uploadNs: transferNs(survey, 'write', launch),
    readbackNs: transferNs(survey, 'read', launch + 1),
  };
}

/** `described` has the title, the source and the parameters. */
export function nativeProfile(
  record: NativeRecord,
  { compiler, card }: { compiler: string; card: string },
  described: Pick<Profile, 'title' | 'source' | 'parameters'>,
): Profile {
  const { output, log, repeats, launch = -1 } = record;
  const [device] = entriesOf(log, 'device');
  const survey: Survey = { language: 'cuda', commands: commandsOf(log), output };
  const logged = entriesOf(log, 'launch')[launch];
  const profile: Profile = {
    ...described,
    kind: 'profile',
    origin: 'run',
    createdAt: new Date().toISOString(),
    device: { name: device?.name ?? card, software: false },
    native: { compiler, multiprocessors: device?.multiprocessors },
    survey,
    passes: [],
    traces: [],
    notes: notesOf(record, 0),
  };
  if (!logged || !device) return profile;
  const { blocks, threads, registers, blocksPerMultiprocessor: held } = logged;
  const share = (held * WARP * Math.ceil(volume(threads) / WARP)) / device.threadsPerMultiprocessor;
  const timeline = repeats && timelineOf(repeats);
  return {
    ...profile,
    native: { ...profile.native!, occupancy: { registers, blocks: held, share } },
    launch,
    passes: [{ name: launchesOf(survey)[launch]!.kernel, blocks, threads }],
    timing: timingOf(survey, launch, repeats?.log),
    timeline,
    notes: notesOf(record, volume(blocks), timeline),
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

/** WebGPU's commands, which know their lines, with the time that each took on NVIDIA. One that it did not see has none. */
function withTimesOf(native: Survey, webGpu: Survey): Survey {
  const keyOf = (command: SurveyedCommand): string =>
    command.kind === 'launch' ? bareName(command.kernel) : `${command.kind} ${command.bytes}`;
  const times = new Map<string, (number | undefined)[]>();
  for (const command of native.commands.toReversed())
    entryOf(times, keyOf(command), () => []).push(command.ns);
  const commands = webGpu.commands.map((command) => ({ ...command, ns: times.get(keyOf(command))?.pop() }));
  return { ...webGpu, commands, output: native.output };
}

/** The output that is shown has the card's own `clock()`, so the note on WebGPU's is left out. */
function asWebGpus(note: Note): Note[] {
  return note.id === 'device-clock' ? [] : [{ ...note, message: `On WebGPU: ${note.message}` }];
}

function shapeOf({ name, blocks, threads }: Pass): string {
  return `${bareName(name)}<<<${formatDim(blocks)}, ${formatDim(threads!)}>>>`;
}

/** Why WebGPU's traces are not of the launch that NVIDIA ran; nothing where they are. */
function mismatch(webGpu: Profile, native: Profile, agrees: boolean): string | undefined {
  const [[theirs], [own]] = [webGpu.passes, native.passes];
  // A program that went on without the memory that it asked for has run on null pointers.
  const noRoom = webGpu.notes.find(
    ({ id, message }) => id === 'failed-call' && message.includes('cudaErrorMemoryAllocation'),
  );
  if (noRoom && !agrees) return noRoom.message;
  if (!own) return theirs && `On NVIDIA the program does not get as far as ${shapeOf(theirs)}.`;
  if (!theirs) return webGpu.survey!.output!.stopped ?? 'There the program launches nothing.';
  return shapeOf(own) === shapeOf(theirs)
    ? undefined
    : `There the launch is ${shapeOf(theirs)}, and on NVIDIA ${shapeOf(own)}.`;
}

/** NVIDIA's output and times, with WebGPU's traces and checks where those are of the same launch. */
export function joined(webGpu: Profile, own: Profile, { agrees, notes }: Agreement): Profile {
  const { output } = webGpu.survey!;
  const other = { device: webGpu.device!.name, output: { ...output!, files: undefined }, agrees };
  const reason = mismatch(webGpu, own, agrees);
  if (reason) {
    const errors = errorsOf(webGpu).length;
    const found = errors > 0 ? ` A run on WebGPU alone shows ${countOf(errors, 'error')}.` : '';
    return withoutTree(
      { ...own, native: { ...own.native!, webGpu: other }, notes: [...notes, ...own.notes] },
      reason + found,
    );
  }
  const timed = { kernelNs: webGpu.timing?.kernelNs, emulated: emulatedBy(webGpu.passes) || undefined };
  return {
    ...webGpu,
    // Its subgroups are those of the traces.
    device: { ...own.device!, subgroupSize: webGpu.device!.subgroupSize },
    native: { ...own.native!, webGpu: { ...other, ...timed } },
    survey: withTimesOf(own.survey!, webGpu.survey!),
    passes: webGpu.passes.map((pass) => ({ ...pass, emulated: undefined })),
    timing: own.timing && { ...own.timing, bytes: webGpu.timing?.bytes },
    timeline: own.timeline,
    ...(own.buffers && {
      check: own.check && { ...own.check, wrong: agrees ? webGpu.check?.wrong : undefined },
      buffers: own.buffers.map((buffer, at) => ({ ...buffer, address: webGpu.buffers?.[at]?.address })),
    }),
    notes: [...notes, ...own.notes, ...webGpu.notes.flatMap(asWebGpus)],
  };
}
