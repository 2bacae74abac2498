import type { Dispatch } from '../../gpu/programs';
import type { TimedPass } from '../../gpu/stopwatch';
import { formatCount } from '../../profile/format';
import { volume, type Dim3 } from '../../profile/launch';
import { median } from '../../profile/statistics';
import { CLOCK_WORDS, withTicker } from '../../wgsl/clocks';
import { inRows } from '../../workloads/shape';
import { unusable, type Bars, type ClockRun } from './bars';
import { readStamps, withClockBuffer } from './stamps';
import { capFor, lengthsAgree, tickLength, type Calibration } from './ticks';

/** The timeline is of the clocked run of median length, among as many as fit in the time. */
const MOST_RUNS = 9;
const RUNS_MS = 300;

const FEW_TICKS = 16;
const MOST_CALIBRATION_TICKS = 2 ** 20;

type TickedBars = Bars & Required<Pick<Bars, 'lengths'>>;

/** A kernel with a ticker in it, bound to a clock buffer. */
class Ticker {
  constructor(
    private readonly run: ClockRun,
    private readonly buffer: GPUBuffer,
    private readonly dispatch: Dispatch,
  ) {}

  /** Sets the cap for every pass of the next submit. */
  private pass(cap: number, grid: Dim3, before?: TimedPass['before']): TimedPass {
    this.run.launch.session.gpu.device.queue.writeBuffer(
      this.buffer,
      4 * CLOCK_WORDS.cap,
      Uint32Array.of(cap),
    );
    return {
      before: (encoder) => {
        before?.(encoder);
        encoder.clearBuffer(this.buffer, 0, 4 * CLOCK_WORDS.cap);
      },
      body: (pass) => this.dispatch(pass, grid),
    };
  }

  /** The slope of two passes of the ticker alone. It is taken on this buffer, since a tick depends on the address. */
  async calibrate(): Promise<Calibration> {
    const { timer } = this.run.launch.session;
    const aloneNs = async (ticks: number): Promise<number> =>
      median(await timer.time(Array<TimedPass>(7).fill(this.pass(ticks - 1, [1, 1, 1]))));
    const shortNs = await aloneNs(FEW_TICKS);
    for (let ticks = 1024; ticks <= MOST_CALIBRATION_TICKS; ticks *= 4) {
      const extraNs = (await aloneNs(FEW_TICKS + ticks)) - shortNs;
      if (extraNs < Math.max(10 * shortNs, 100 * timer.resolutionNs)) continue;
      const tickNs = extraNs / ticks;
      return { tickNs, fixedNs: Math.max(0, shortNs - FEW_TICKS * tickNs), resolutionNs: timer.resolutionNs };
    }
    throw unusable('its ticks could not be measured with this timer.');
  }

  /** Runs the plain and the clocked kernel in turn, so that both meet the same conditions. */
  async record(workgroups: number, idle: Calibration): Promise<TickedBars> {
    const { launch, index } = this.run;
    const { gpu, timer, capabilities } = launch.session;
    const before: TimedPass['before'] = (encoder) => launch.runUpTo(encoder, index);
    const plain: TimedPass = { before, body: (pass) => launch.dispatch(pass, index, index + 1) };
    const cap = capFor(this.run.plainNs, idle);
    const runs = [];
    for (const began = performance.now(); runs.length < MOST_RUNS;) {
      const clocked = this.pass(cap, inRows(workgroups, capabilities), before);
      // The first pair wakes the device, and fetches the code of both.
      const [, , plainNs, clockedNs] = await timer.time([plain, clocked, plain, clocked]);
      runs.push({ plainNs: plainNs!, clockedNs: clockedNs!, stamps: await readStamps(gpu, this.buffer) });
      if (performance.now() - began > RUNS_MS) break;
    }
    const { clockedNs, stamps } = runs.sort((a, b) => a.clockedNs - b.clockedNs)[(runs.length - 1) >> 1]!;
    const tickNs = tickLength(stamps, clockedNs, cap, idle);
    return {
      start: stamps.start.map((ticks) => ticks * tickNs),
      end: stamps.end.map((ticks) => ticks * tickNs),
      resolution: tickNs,
      lengths: { clockedNs, plainNs: median(runs.map(({ plainNs }) => plainNs)) },
    };
  }
}

async function tickerOf(run: ClockRun, buffer: GPUBuffer, omitted?: number): Promise<Ticker> {
  const { launch, index } = run;
  const { entry, blocks } = launch.kernels[index]!;
  const kernel = withTicker(launch.plan.source.code, entry, blocks, omitted);
  return new Ticker(run, buffer, await launch.instrumented(index, kernel, buffer));
}

/**
 * The ticker takes a block's place on the card, so a launch that exactly fills it gains a false last wave. Here
 * the ticker stands in for the last block instead, whose bar comes from a run without the last but one.
 */
async function standingIn(
  run: ClockRun,
  buffer: GPUBuffer,
  count: number,
  idle: Calibration,
): Promise<Bars | undefined> {
  const last = count - 1;
  const bars = await (await tickerOf(run, buffer, last)).record(count, idle);
  if (!lengthsAgree(bars.lengths)) return undefined;
  const other = await (await tickerOf(run, buffer, last - 1)).record(count, idle);
  bars.start[last] = other.start[last]!;
  bars.end[last] = other.end[last]!;
  const message = `The launch fills the card, which leaves no room for the ticker. It ran in the place of block ${formatCount(last)}, whose bar is from a second run.`;
  return { ...bars, notes: [{ id: 'ticker-stood-in', level: 'info', message }] };
}

/** A kernel that can wait for another block might wait for ever for one that is left out. */
function mayWaitForBlocks(code: string): boolean {
  return /\batomic(Load|Exchange|CompareExchangeWeak)\b/.test(code);
}

/** Real overlap in ns: one extra workgroup counts, and the others read its count. */
export async function tickerClock(run: ClockRun): Promise<Bars> {
  const { launch, index } = run;
  const { gpu } = launch.session;
  const count = volume(launch.kernels[index]!.blocks);
  const bars = await withClockBuffer(gpu, count, async (buffer) => {
    const ticker = await tickerOf(run, buffer);
    const idle = await ticker.calibrate();
    const whole = await ticker.record(count + 1, idle);
    await run.verify();
    if (gpu.report.software && !lengthsAgree(whole.lengths)) {
      throw unusable('on a software adapter it takes a whole core from the blocks.');
    }
    if (lengthsAgree(whole.lengths) || count < 2 || mayWaitForBlocks(launch.plan.source.code)) return whole;
    return (await standingIn(run, buffer, count, idle)) ?? whole;
  });
  const origin = bars.start.reduce((a, b) => Math.min(a, b));
  return { ...bars, start: bars.start.map((ns) => ns - origin), end: bars.end.map((ns) => ns - origin) };
}
