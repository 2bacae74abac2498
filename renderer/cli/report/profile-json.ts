/** The JSON of `run`, `show`, `check` and `capture`. Scripts rely on these names: add to them, but change none. */
import { imbalance, peakInFlight, spanOf, totalOf } from '../../../core/profile/analysis';
import { findings, type Finding } from '../../../core/profile/findings';
import { volume } from '../../../core/profile/launch';
import type { NativeRun } from '../../../core/profile/native';
import {
  bytesPerSecond,
  flopsOf,
  flopsPerSecond,
  type Profile,
  type Timing,
} from '../../../core/profile/profile';
import { kernelTotals, launchesOf, listed, type HostOutput, type Survey } from '../../../core/profile/survey';
import type { Timeline } from '../../../core/profile/timeline';
import type { BlockTrace } from '../../../core/profile/block-trace';
import { flowsOf } from './flow';

const PRINTED_VALUES = 1024;

function timingJson(timing: Timing): object {
  const { timer, cache, batch, dropped, stoppedBy, timerStepNs, emptyPassNs } = timing;
  const { kernelNs, cpuNs, ceilingBytesPerSecond, submitNs, uploadNs, readbackNs } = timing;
  return {
    kernelNs,
    cpuNs,
    bytesPerSecond: bytesPerSecond(timing),
    ceilingBytesPerSecond,
    submitNs,
    uploadNs,
    readbackNs,
    timer,
    cache,
    batch,
    dropped,
    stoppedBy,
    timerStepNs,
    emptyPassNs,
  };
}

function timelineJson(timeline: Timeline): object {
  const { clock, unit, resolution, runs, assumedBlocks, agreement, stages, stagesRatio } = timeline;
  const spread = imbalance(timeline);
  return {
    clock,
    unit,
    blocks: timeline.start.length,
    span: spanOf(timeline),
    peakInFlight: peakInFlight(timeline),
    soloTotal: clock === 'replay' ? totalOf(timeline) : undefined,
    resolution,
    runs,
    assumedBlocks,
    agreement,
    stages: stages?.filter(({ barriers }) => barriers > 0),
    afterBarriers: stages?.find(({ barriers }) => barriers === 0),
    stagesRatio,
    durations: spread && {
      min: spread.shortest,
      median: spread.median,
      p99: spread.p99,
      max: spread.longest,
    },
    slowest: spread?.slowest,
    tailShare: spread?.tail?.share,
    multiprocessors: spread?.multiprocessors,
  };
}

function stagesJson({ variables, snapshots }: BlockTrace): object[] {
  return snapshots.map(({ line, memory }) => ({
    line,
    memory: Object.fromEntries(
      variables.flatMap(({ name, space }, index) =>
        space === 'workgroup' ? [[name, [...memory[index]!]]] : [],
      ),
    ),
  }));
}

function buffersJson({ buffers = [] }: Profile): object | undefined {
  const printed = buffers.filter(({ printed }) => printed);
  if (printed.length === 0) return undefined;
  return Object.fromEntries(
    printed.map(({ name, values }) => [name, [...values.subarray(0, PRINTED_VALUES)]]),
  );
}

function programJson(survey: Survey): object {
  const launches = launchesOf(survey).map(({ kernel, blocks, threads, ns, startNs, matches, place }) => ({
    kernel,
    blocks,
    threads,
    ns,
    startNs,
    matches,
    line: place?.line,
  }));
  const files = survey.output?.files && listed(survey.output.files);
  return { ...survey.output, files, launches, kernels: kernelTotals(survey) };
}

function nativeJson({ webGpu, ...rest }: NativeRun, { device, survey, timing }: Profile): object {
  const printed = ({ stdout, stderr, exitCode, stopped }: Partial<HostOutput> = {}): object => ({
    stdout,
    stderr,
    exitCode,
    stopped,
  });
  return {
    ...rest,
    device: device?.name,
    ...printed(survey?.output),
    kernelNs: timing?.kernelNs,
    agrees: webGpu?.agrees,
    webGpu: webGpu && { device: webGpu.device, ...printed(webGpu.output), kernelNs: webGpu.kernelNs },
  };
}

/** Its `source` is left out only for the file that was run, which need not be the profiled kernel's. */
function findingJson(finding: Finding, { source: profiled, survey }: Profile): object {
  const { id, kind, launch, lines, source: file = profiled?.name, message, level, modelled } = finding;
  const source = lines.length === 0 || file === (survey?.sources?.[0] ?? profiled)?.name ? undefined : file;
  return { id, kind, launch, lines, source, message, level, modelled };
}

export function profileJson(profile: Profile, trace?: BlockTrace): object {
  const { title, origin, parameters, source, passes, device, check, timing, timeline, notes } = profile;
  const { survey, launch, checked, textures, counts } = profile;
  const [first] = passes;
  return {
    workload: parameters?.workload ?? source?.name,
    variant: parameters?.variant,
    n: parameters?.n,
    blocks: first && volume(first.blocks),
    threads: first?.threads && volume(first.threads),
    precision: parameters?.precision,
    title,
    origin,
    program: survey && programJson(survey),
    launch,
    passes,
    device,
    result: check?.result,
    reference: check?.reference,
    ok: check?.ok,
    error: check?.error,
    reason: check?.reason,
    ...(timing && timingJson(timing)),
    flops: flopsOf(profile),
    flopsPerSecond: flopsPerSecond(profile),
    native: profile.native && nativeJson(profile.native, profile),
    timeline: timeline && timelineJson(timeline),
    stages: trace && stagesJson(trace),
    flows: trace && flowsOf(profile, trace),
    buffers: buffersJson(profile),
    textures: textures?.map(({ name, format, size }) => ({ name, format, size })),
    lines: counts?.lines,
    counts: counts?.passes,
    checked,
    findings: findings(profile).map((finding) => findingJson(finding, profile)),
    notes,
  };
}
