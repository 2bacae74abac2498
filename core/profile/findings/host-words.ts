/** Words for the faults that lie in what a CUDA host asks for: its launches, timers, streams, copies and allocations. */
import { HOST } from '../../program/operations';
import type { Allocation } from '../../program/program';
import type { Fault, RaceParty } from '../faults';
import { countOf, formatCount } from '../format';
import { capitalised, lineOf, type FaultWords, type WordingContext } from './wording';

export function failedLaunchWords(
  { kernel, places: [place], reason, count, cause }: Fault,
  context: WordingContext,
): FaultWords {
  const launch = `The launch${kernel ? ` of ${kernel}` : ''}${place ? ` on ${lineOf(place, context)}` : ''}`;
  if (cause === 'stopped') {
    return {
      title: 'A launch failed',
      evidence: `${launch} failed: ${reason}. The program still ends with status 0.`,
      advice: 'Mend the kernel or its input, and test what cudaDeviceSynchronize() returns.',
    };
  }
  return {
    title: 'A launch never ran',
    evidence: `${launch} was rejected${count > 1 ? ` ${formatCount(count)} times` : ''}${reason ? `: ${reason}` : ''}. The program never asks for the error, and goes on as if it had run.`,
    advice: 'Mend the launch, and call cudaGetLastError() after each one.',
  };
}

export function timerWords(
  { kernel, places: [launch, reading] }: Fault,
  context: WordingContext,
): FaultWords {
  return {
    title: 'The timer stops before the kernel does',
    evidence: `The host reads its clock${reading ? ` on ${lineOf(reading, context)}` : ''} without having waited for the launch${kernel ? ` of ${kernel}` : ''}${launch ? ` on ${lineOf(launch, context)}` : ''}. A launch returns at once, so that times only the queuing of it.`,
    advice: 'Call cudaDeviceSynchronize() before reading the clock, or time with cudaEventRecord.',
  };
}

function streamName(stream: number): string {
  return stream === HOST ? 'the host' : stream === 0 ? 'the default stream' : `stream ${stream}`;
}

function partyWords({ by, stream, place }: RaceParty, context: WordingContext): string {
  const line = place ? ` on ${lineOf(place, context)}` : '';
  return stream === HOST ? `the host${line}` : `the ${by}${line} (${streamName(stream)})`;
}

export function streamRaceWords({ parties, target, count }: Fault, context: WordingContext): FaultWords {
  if (!parties) return { title: 'A race between streams', evidence: '', advice: '' };
  const [earlier, later] = parties;
  const verb = ({ kind }: RaceParty): string => `${kind}s`;
  const again = count > 1 ? ` It happens ${count === 2 ? 'twice' : `${formatCount(count)} times`}.` : '';
  const before = later.place ? ` before ${lineOf(later.place, context)}` : ' first';
  const isHosts = later.stream === HOST;
  return {
    title: isHosts ? 'The host does not wait for the device' : 'A race between streams',
    evidence: `${capitalised(partyWords(later, context))} ${verb(later)} ${target?.text ?? (isHosts ? 'pinned or managed memory' : 'memory')}, which ${partyWords(earlier, context)} ${verb(earlier)}, and nothing waits for that to end.${again}`,
    advice: isHosts
      ? `Launches and asynchronous copies return at once. Call ${earlier.stream > 0 ? 'cudaStreamSynchronize() on that stream' : 'cudaDeviceSynchronize()'}${before}.`
      : `On a card the two may run in either order, though here they ran in turn. Put both on one stream, or call cudaEventRecord on ${streamName(earlier.stream)} and cudaStreamWaitEvent on ${streamName(later.stream)}${before}.`,
  };
}

export function unwrittenOutputWords(
  { places: [copy, launch], target, count, outOf = count, cause, reason, kernel }: Fault,
  context: WordingContext,
): FaultWords {
  const grid = `the grid of ${kernel}${launch ? ` on ${lineOf(launch, context)}` : ''}`;
  return {
    title: 'The host takes output that nothing wrote',
    evidence: `The copy${copy ? ` on ${lineOf(copy, context)}` : ''} takes ${countOf(count, 'element')} that nothing wrote, of ${formatCount(outOf)}. The first is ${target?.text}.`,
    advice:
      cause === 'axes-swapped'
        ? `${capitalised(grid)} has its axes swapped: ${reason}. In a dim3, x comes first, and counts the columns.`
        : cause === 'small-grid'
          ? `${capitalised(grid)} is too small: ${reason}. Round the number of blocks up, as in (n + threads - 1) / threads.`
          : `They may read as 0 here, but hold anything on an NVIDIA card. If the host uses them, check ${grid}, its guard and the size of the copy, or fill them first with cudaMemset.`,
  };
}

function allocatedWords({ name, place, range, element }: Allocation, context: WordingContext): string {
  const held =
    element &&
    `, which hold ${formatCount(Math.floor(range.byteLength / element.byteLength))} of type ${element.name}`;
  return `${name} was allocated on ${lineOf(place!, context)} with ${countOf(range.byteLength, 'byte')}${held ?? ''}.`;
}

/** Advice for one kernel's faults of one kind, where the cause may lie in how their memory was allocated. */
export function allocationAdvice(
  faults: Fault[],
  allocations: Allocation[],
  usual: string,
  context: WordingContext,
): string {
  const blamed = faults.flatMap((fault) => {
    const { target, cause, harmless } = fault;
    const allocation = allocations.find(({ name, place }) => name === target?.variable && place);
    return allocation && target?.space === 'storage' && !cause && !harmless
      ? { ...fault, target, allocation }
      : [];
  });
  const pitched = blamed.find(({ id, allocation }) => id === 'uninitialized' && allocation.pitch)?.allocation;
  if (pitched)
    return `The rows of ${pitched.name} lie ${formatCount(pitched.pitch!)} bytes apart, by the pitch that ${lineOf(pitched.place!, context)} gave, and nothing writes what is between them. Step from row to row by that pitch, and not by the width.`;

  const overruns = blamed.filter(({ id, target }) => id === 'out-of-bounds' && target.index >= 0);
  // The kernel then passes the end by as many elements as it takes to have one for each byte.
  const lacksSize = overruns.some(
    ({ count, target: { stride = 1, length = 0 }, allocation: { range } }) =>
      stride > 1 && (range.byteLength % stride !== 0 || count % (range.byteLength - length) === 0),
  );
  const short = [...new Set(overruns.map(({ allocation }) => allocation))];
  const facts = short.slice(0, 3).map((each) => allocatedWords(each, context));
  const size = `sizeof(${short[0]?.element?.name ?? 'the element'})`;
  const advice = `An allocation counts bytes, and not elements: multiply its size by ${size}, and that of each copy too.`;
  return [...facts, lacksSize ? advice : usual].join(' ');
}
