/** The figures that sum up a profile. The window, the text report and the HTML report all show these. */
import { describeClock, imbalance, peakInFlight, showsOverlap, spanOf } from './analysis';
import { errorsOf } from './findings';
import {
  countOf,
  formatCount,
  formatDecimal,
  formatFigure,
  formatFlops,
  formatNs,
  formatRate,
  formatShare,
  formatTime,
} from './format';
import { emulatedBy } from './launch';
import type { NativeRun } from './native';
import {
  bytesPerSecond,
  flopsOf,
  flopsPerSecond,
  type ResultCheck,
  type Profile,
  type Timing,
} from './profile';
import { kernelTotals, launchesOf, type HostOutput, type Survey } from './survey';
import type { Timeline } from './timeline';

export interface SummaryRow {
  label: string;
  value: string;
  tone?: 'good' | 'warning' | 'bad';
}

export interface SummaryFigure extends SummaryRow {
  id:
    | 'result'
    | 'exit'
    | 'launches'
    | 'kernel'
    | 'webgpu'
    | 'agreement'
    | 'occupancy'
    | 'bandwidth'
    | 'flops'
    | 'cpu'
    | 'span'
    | 'blocks'
    | 'duration';
  /** Follows the value, more quietly. */
  suffix?: string;
  /** Short lines for a narrow cell, which also read as one phrase when joined by spaces. */
  details: string[];
}

/** The heading of `overheadsOf`. WebGPU's are not the costs of `cudaMemcpy` or of a CUDA launch. */
export function overheadsLabel({ timer }: Timing): string {
  return timer === 'events' ? 'CUDA’s overheads' : 'WebGPU’s overheads';
}

const MATCHING = /^matching (.+)/;

/** A success that came with errors may be luck, so it is never a plain green one. */
function outcome(succeeded: boolean, errors: number): Pick<SummaryFigure, 'tone' | 'suffix'> {
  if (!succeeded) return { tone: 'bad' };
  return errors > 0 ? { tone: 'warning', suffix: `but ${countOf(errors, 'error')}` } : { tone: 'good' };
}

function resultFigure({ ok, result, reference, quantity }: ResultCheck, errors: number): SummaryFigure {
  const [gpu, cpu] = [formatDecimal(result), formatDecimal(reference)];
  const matching = MATCHING.exec(quantity)?.[1];
  return {
    id: 'result',
    label: 'Result',
    value: ok ? 'OK' : 'Wrong',
    ...outcome(ok, errors),
    details: matching ? [`${gpu} of ${cpu}`, `${matching} match`] : [`GPU ${gpu}`, `CPU ${cpu}`],
  };
}

function exitFigure({ exitCode, stopped }: HostOutput, errors: number): SummaryFigure {
  const figure = { id: 'exit', label: 'Exit status', details: [] } satisfies Partial<SummaryFigure>;
  if (exitCode !== undefined) return { ...figure, value: `${exitCode}`, ...outcome(exitCode === 0, errors) };
  return stopped ? { ...figure, value: 'Stopped', tone: 'bad' } : { ...figure, value: 'Running' };
}

function launchesFigure(survey: Survey): SummaryFigure {
  const totals = kernelTotals(survey);
  const ns = totals.reduce((sum, total) => sum + total.ns, 0);
  const kernels = `of ${countOf(totals.length, 'kernel')}`;
  return {
    id: 'launches',
    label: 'Launches',
    value: formatCount(launchesOf(survey).length),
    details: ns > 0 ? [`${kernels},`, `${formatNs(ns)} in all`] : totals.length > 0 ? [kernels] : [],
  };
}

function kernelFigure(
  { kernelNs, timer, cache, batch, dropped }: Timing,
  { survey, passes, native }: Profile,
): SummaryFigure {
  const [cuda, emulated] = [survey?.language === 'cuda', emulatedBy(passes)];
  const samples = countOf(kernelNs.samples, 'sample') + (batch > 1 ? ` of ${formatCount(batch)}` : '');
  return {
    id: 'kernel',
    label:
      (timer === 'wall' ? 'Kernel, by wall time' : 'Kernel time') +
      (native ? ' on NVIDIA' : cuda ? ' on WebGPU' : ''),
    value: formatNs(kernelNs.median),
    suffix: `± ${formatShare(kernelNs.noise)}${emulated && ', emulated'}`,
    details: [
      `${samples}${dropped > 0 ? `, ${formatCount(dropped)} dropped` : ''},`,
      `${cache} cache, ${timer === 'wall' ? 'wall time' : timer}${emulated && ';'}`,
      ...(emulated ? [`emulates ${emulated},`, 'so no guide to NVIDIA’s time'] : []),
    ],
  };
}

function bandwidthFigure(timing: Timing): SummaryFigure | undefined {
  const rate = bytesPerSecond(timing);
  if (rate === undefined) return undefined;
  const ceiling = timing.ceilingBytesPerSecond;
  const details = ceiling
    ? [`${formatShare(rate / ceiling)} of the ceiling,`, `measured ${formatRate(ceiling)}`]
    : [];
  return { id: 'bandwidth', label: 'Bandwidth', value: formatRate(rate), details };
}

function flopsFigure(profile: Profile): SummaryFigure | undefined {
  const rate = flopsPerSecond(profile);
  if (rate === undefined) return undefined;
  return {
    id: 'flops',
    label: 'Arithmetic',
    value: formatFlops(rate),
    details: [`${countOf(flopsOf(profile)!, 'operation')},`, 'counted'],
  };
}

function cpuFigure({ cpuNs, kernelNs }: Timing): SummaryFigure | undefined {
  if (!cpuNs) return undefined;
  const ratio = cpuNs / kernelNs.median;
  const verdict = `${formatFigure(Math.max(ratio, 1 / ratio))}× ${ratio > 1 ? 'slower' : 'faster'}`;
  return {
    id: 'cpu',
    label: 'JavaScript loop',
    value: formatNs(cpuNs),
    details: [verdict, 'than the kernel'],
  };
}

function nativeFigures({ webGpu, occupancy, multiprocessors }: NativeRun): (SummaryFigure | undefined)[] {
  return [
    webGpu?.kernelNs && {
      id: 'webgpu',
      label: 'Kernel time on WebGPU',
      value: formatNs(webGpu.kernelNs.median),
      suffix: `± ${formatShare(webGpu.kernelNs.noise)}`,
      details: [webGpu.device, ...(webGpu.emulated ? [`emulates ${webGpu.emulated}`] : [])],
    },
    webGpu && {
      id: 'agreement',
      label: 'The two outputs',
      value: webGpu.agrees ? 'Agree' : 'Differ',
      tone: webGpu.agrees ? 'good' : 'warning',
      details: ['NVIDIA’s and WebGPU’s'],
    },
    occupancy && {
      id: 'occupancy',
      label: 'Occupancy limit',
      value: formatShare(occupancy.share),
      details: [
        `${countOf(occupancy.blocks, 'block')} on each of ${countOf(multiprocessors ?? 0, 'multiprocessor')},`,
        `${countOf(occupancy.registers, 'register')} a thread`,
      ],
    },
  ];
}

/** For an imported trace, which has only its blocks' clocks. */
function clockFigures(timeline: Timeline): (SummaryFigure | undefined)[] {
  const time = (value: number): string => formatTime(value, timeline.unit);
  const span = spanOf(timeline);
  const spread = imbalance(timeline);
  return [
    {
      id: 'span',
      label: 'Span',
      value: span === undefined ? 'Unknown' : time(span),
      details: ['latest end − earliest start,', describeClock(timeline).name.toLowerCase()],
    },
    {
      id: 'blocks',
      label: timeline.assumedBlocks ? 'Tracks' : 'Blocks',
      value: formatCount(timeline.start.length),
      details: [
        showsOverlap(timeline) && `at most ${formatCount(peakInFlight(timeline)!)} in flight`,
        spread?.multiprocessors && `on ${countOf(spread.multiprocessors.length, 'multiprocessor')}`,
      ].filter((detail) => typeof detail === 'string'),
    },
    spread && {
      id: 'duration',
      label: timeline.assumedBlocks ? 'Median track' : 'Median block',
      value: time(spread.median),
      details: [`99th percentile ${time(spread.p99)},`, `longest ${time(spread.longest)}`],
    },
  ];
}

/** Whether there is more to the program than the launches that were profiled. */
export function isWholeProgram({ survey, passes }: Profile): boolean {
  return survey !== undefined && (survey.output !== undefined || launchesOf(survey).length > passes.length);
}

export function summaryOf(profile: Profile): SummaryFigure[] {
  const { check, timing, timeline, survey, native } = profile;
  const errors = errorsOf(profile).length;
  const measured = timing
    ? [kernelFigure(timing, profile), bandwidthFigure(timing), flopsFigure(profile), cpuFigure(timing)]
    : timeline && clockFigures(timeline);
  return [
    check && resultFigure(check, errors),
    survey?.output && exitFigure(survey.output, errors),
    isWholeProgram(profile) && launchesFigure(survey!),
    ...(measured ?? []),
    ...(native ? nativeFigures(native) : []),
  ].filter((figure) => !!figure);
}

/** The wall times around a launch. One in the middle of a program may have no transfers of its own. */
export function overheadsOf({ submitNs, uploadNs, readbackNs }: Timing): SummaryRow[] {
  return Object.entries({ Submit: submitNs, Upload: uploadNs, 'Read-back': readbackNs })
    .filter(([, ns]) => ns > 0)
    .map(([label, ns]) => ({ label, value: formatNs(ns) }));
}

function checkRows({ result, reference, quantity, error }: ResultCheck): SummaryRow[] {
  const off = error ? `, off by ${error.toExponential(2)}` : '';
  return [
    { label: `GPU ${quantity}`, value: formatDecimal(result) + off },
    { label: `CPU ${quantity}`, value: formatDecimal(reference) },
  ];
}

/** The same summary a row at a time, for a report, where a result's two sides have room for their full names. */
export function summaryRows(profile: Profile): SummaryRow[] {
  const { check, timing } = profile;
  const rows = summaryOf(profile).flatMap(({ id, label, value, suffix, tone, details }): SummaryRow[] => {
    const row = { label, tone, value: suffix ? `${value} ${suffix}` : value };
    if (id === 'result' && !MATCHING.test(check!.quantity)) return [row, ...checkRows(check!)];
    return [details.length > 0 ? { ...row, value: `${row.value} (${details.join(' ')})` } : row];
  });
  if (!timing) return rows;
  const overheads = overheadsOf(timing).map(({ label, value }) => `${label.toLowerCase()} ${value}`);
  return [...rows, { label: overheadsLabel(timing), value: overheads.join(', ') }];
}
