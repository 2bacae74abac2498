/** A request's program, planned, loaded and run once with a time for each command. */
import { mapDataFiles } from '../../core/options/data-files';
import type { DeviceReport } from '../../core/profile/device';
import { Failure } from '../../core/profile/errors';
import { countOf, formatCount } from '../../core/profile/format';
import { volume } from '../../core/profile/launch';
import type { Note, Profile } from '../../core/profile/profile';
import { parametersOf, type RunRequest } from '../../core/profile/request';
import { launchesOf, type Survey } from '../../core/profile/survey';
import { launchesIn } from '../../core/program/launches';
import type { Inspection, Plan } from '../../core/program/plan';
import type { Program } from '../../core/program/program';
import { shaderOf, surveyOf, type CommandReading } from '../../core/wgsl/program-survey';
import { waitingLine } from '../../core/wgsl/waits';
import { download } from '../gpu/transfer';
import { planOf } from './front-ends';
import { phase, type Job } from './job';
import { runWithPilots } from './pilot';
import type { LoadedProgram } from './program/loaded';

/** A first launch is slowed by cold caches and code. A program this quick is run again, and each keeps its better time. */
const REPEATED_MS = 100;

const MOST_NAMED = 5;

export interface SurveyedProgram {
  plan: Plan;
  loaded: LoadedProgram;
  /** It describes the whole program, and no launch yet. */
  profile: Profile & { survey: Survey };
  inspection: Inspection;
}

/** What the program's own device had, and this one lacks. */
function lacking({ requires }: Program, { features, limits }: DeviceReport): string | undefined {
  const missing = [
    ...(requires?.features ?? [])
      .filter((name) => !features.includes(name))
      .map((name) => `the feature ${name}`),
    ...Object.entries(requires?.limits ?? {})
      .filter(([name, value]) => name.startsWith('max') && value > (limits[name] ?? Infinity))
      .map(([name, value]) => `${name} of ${formatCount(value)} (it has ${formatCount(limits[name]!)})`),
  ];
  return missing.length > 0
    ? `The program asked for what this device lacks: ${missing.join(', ')}.`
    : undefined;
}

function mismatchNote(survey: Survey): Note[] {
  const differing = launchesOf(survey).flatMap(({ matches, kernel }, launch) =>
    matches === false ? [`${launch} (${kernel})`] : [],
  );
  if (differing.length === 0) return [];
  const named = differing.slice(0, MOST_NAMED).join(', ') + (differing.length > MOST_NAMED ? ' …' : '');
  const message = `Replayed here, ${countOf(differing.length, 'launch', 'launches')} did not leave what the page's own did: ${named}. Such a kernel depends on the order of its threads, or on the device. Every launch still starts from the page's own data.`;
  return [{ id: 'replay-differs', level: 'warning', message }];
}

/** Names a loop that may be why the GPU gives no answer. */
function waitAdvice(program: Program): string | undefined {
  const ofSeveralBlocks = launchesIn(program).filter(
    ({ blocks }) => 'resource' in blocks || volume(blocks) > 1,
  );
  for (const kernel of new Set(ofSeveralBlocks.map((launch) => launch.kernel))) {
    const { module: index, entry } = program.kernels[kernel]!;
    const module = program.modules[index]!;
    // Generated code reaches all of its memory through atomics, so they say nothing there.
    const line = module.map ? undefined : waitingLine(shaderOf(module).module, entry);
    if (line === undefined) continue;
    return `On line ${line} of ${module.source} a loop waits on other blocks. WebGPU does not promise that they run meanwhile, so it may wait for ever: split the kernel into two launches there.`;
  }
  return undefined;
}

async function timeCommands(loaded: LoadedProgram, piloted: boolean): Promise<Survey> {
  const { program, device, resources } = loaded;
  const end = program.cutAt ?? program.commands.length;
  const once = async (): Promise<CommandReading[]> => {
    const readings: CommandReading[] = [];
    await loaded.seek(0);
    await (piloted ? runWithPilots(loaded, end, { readings }) : loaded.runTo(end, { readings }));
    return readings;
  };
  await device.wake();
  const start = performance.now();
  const readings = await once();
  if (performance.now() - start < REPEATED_MS) {
    (await once()).forEach((again, position) => {
      const first = readings[position]!;
      if (again.ns! < (first.ns ?? Infinity)) first.ns = again.ns;
    });
  }
  return surveyOf(program, readings, resources.uploadNs);
}

/** Call it while the memory is as the whole program leaves it. */
export async function inspect(
  { inspect, program }: Plan,
  { device, resources }: LoadedProgram,
): Promise<Inspection> {
  const bufferNamed = (name: string): GPUBuffer =>
    resources.buffer(program.resources.findIndex((each) => each.name === name));
  return (
    (await inspect?.((name, offset, length) => download(device.gpu, bufferNamed(name), offset, length))) ?? {}
  );
}

/** Takes the first fifth of a job's progress. */
export async function surveyRequest(job: Job<Profile>, request: RunRequest): Promise<SurveyedProgram> {
  const { report } = job.device.gpu;
  phase(job, 'Preparing', 0, 0.1);
  const plan = await planOf(job, request);
  const { program } = plan;
  const lack = lacking(program, report);
  const notes: Note[] = [...(program.notes ?? []), ...plan.notes];
  if (lack) notes.push({ id: 'missing-features', level: 'info', message: `${lack} It ran without.` });

  let loaded: LoadedProgram;
  let survey: Survey;
  try {
    loaded = await job.latest.load(program);
    phase(job, 'Running the program', 0.1, 0.15, true);
    job.device.gpu.watch.suspect = () => waitAdvice(program);
    // A built-in kernel has had a pilot of its own.
    const piloted = !request.measure.force && plan.steps === undefined;
    survey = plan.survey ?? (await timeCommands(loaded, piloted));
  } catch (error) {
    if (!lack || !(error instanceof Failure && error.kind === 'input')) throw error;
    throw new Failure('input', `${lack} ${error.message}`, error.diagnostics);
  }
  notes.push(...mismatchNote(survey));
  if (plan.inspect) phase(job, 'Checking the result', 0.15, 0.2, true);
  const inspection = await inspect(plan, loaded);

  const { name, software, vendor, architecture, subgroupSize } = report;
  const parameters = mapDataFiles(parametersOf(request), ({ name, column }) => ({ name, column }));
  const profile = {
    kind: 'profile',
    title: plan.title,
    origin: 'run',
    createdAt: new Date().toISOString(),
    parameters: { ...parameters, variant: plan.variant, n: plan.n },
    device: { name, software, vendor, architecture, subgroupSize },
    source: program.sources[0],
    survey:
      survey.program === program && survey.output === plan.output
        ? survey
        : { ...survey, output: plan.output, program },
    passes: [],
    traces: [],
    faults: program.faults,
    check: inspection.check,
    buffers: inspection.buffers,
    notes,
  } satisfies Profile;
  return { plan, loaded, profile, inspection };
}
