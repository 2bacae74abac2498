/** Puts a fault into words: what happened, in the user's own names and lines, and what to do about it. */
import type { Fault, FaultId } from '../faults';
import { countOf, formatCount, formatDecimal, formatShare } from '../format';
import { failedLaunchWords, streamRaceWords, timerWords, unwrittenOutputWords } from './host-words';
import {
  inactiveLaneWords,
  lostWords,
  misalignedWords,
  overflowWords,
  undefinedResultWords,
} from './value-words';
import {
  arrayOf,
  capitalised,
  deed,
  extent,
  lineOf,
  who,
  type FaultWords,
  type WordingContext,
} from './wording';

/** What each language calls the same thing. */
const TERMS = {
  wgsl: { shared: 'workgroup memory', global: 'a storage buffer', barrier: 'workgroupBarrier()' },
  cuda: { shared: 'shared memory', global: 'global memory', barrier: '__syncthreads()' },
} as const;

function raceAdvice(
  { id, cause, harmless, target, accesses = [] }: Fault,
  { language }: WordingContext,
): string {
  const [write, other] = accesses;
  const barrier = id === 'global-race' && language === 'wgsl' ? 'storageBarrier()' : TERMS[language].barrier;
  if (harmless === 'discarded') {
    return 'select() throws the value that is read away, so this read cannot change the result. It is still a race by the letter: read inside an if instead.';
  }
  if (harmless === 'same-value')
    return 'They all store the same value, so their order does not matter. One thread would do.';
  if (cause === 'plain-update') {
    const atomic =
      language === 'cuda'
        ? 'Use atomicAdd'
        : write?.atomic
          ? 'Use one atomicAdd, not a load and a store'
          : 'Declare it atomic and use atomicAdd';
    return `Each thread reads the old value and stores a new one, so updates get lost, and no barrier can prevent that. ${atomic}, or whichever atomic fits; or give each thread its own element, and fold them.`;
  }
  if (cause === 'vector-component') {
    return 'WGSL lets a write to one component touch the whole vector. Use an array of scalars, or let one thread write each vector.';
  }
  if (cause === 'between-blocks') {
    return `Blocks run in any order, and ${barrier} reaches only one block's threads. ${other?.kind === 'write' ? 'Give each block its own elements' : 'Write to a second array'}, or split the work into two launches.`;
  }
  if (cause === 'wrong-barrier') {
    const [present, orders] =
      id === 'global-race'
        ? ['workgroupBarrier()', 'workgroup memory']
        : ['storageBarrier()', 'storage buffers'];
    const round =
      write && other?.kind === 'read' && other.line > write.line
        ? ` In a loop, the read on line ${other.line} also needs one after it, before the next round's write.`
        : '';
    return `${present} orders only ${orders}, and not this memory. Put ${barrier} between the two, where that one is.${round}`;
  }
  if (cause === 'loop-without-barrier') {
    return `The loop has no barrier, so a thread can begin a round while another is still in the one before. Put ${barrier} inside the loop, where every thread reaches it.`;
  }
  if (other?.line !== write?.line && other) {
    return other.kind === 'write' && write?.kind === 'write'
      ? `Which value stays depends on which thread runs last. Give each thread its own element, or put ${barrier} between the two.`
      : `The result then depends on which thread runs first, even where it comes out right. Put ${barrier} between the two.`;
  }
  if (other?.kind === 'read') {
    return `Both are in one statement, so no barrier can go between them. If the writer should be resting, as in a fold whose guard has <= for <, mend the guard or the index. Otherwise read into a local variable, call ${barrier}, and then write.`;
  }
  return other
    ? `Which value stays depends on which thread runs last. Check the index, so that each thread has its own element of ${target ? arrayOf(target) : 'the array'}, or let only one thread write.`
    : `The result then depends on which thread runs first. Put ${barrier} between the reads and this write.`;
}

function raceWords(fault: Fault, context: WordingContext): FaultWords {
  const { id, target, accesses: [first, second] = [], harmless } = fault;
  const terms = TERMS[context.language];
  const object = target?.text ?? 'an element';
  const between = first?.block !== second?.block;
  const other = second
    ? deed(second, 'it', { ...context, oneBlock: !between })
    : `another thread ${first?.kind === 'read' ? 'writes' : 'uses'} it`;
  const unordered =
    between && second
      ? ''
      : fault.cause === 'wrong-barrier'
        ? ', with no barrier between that orders it'
        : ', with no barrier between';
  const space = id === 'race' ? terms.shared : terms.global;
  return {
    title:
      harmless === 'same-value'
        ? 'Many threads store one value'
        : `A ${harmless ? 'harmless ' : ''}race in ${space}`,
    evidence: first
      ? `${capitalised(deed(first, object, context))} and ${other}${unordered}.${extent(fault, context)}`
      : '',
    advice: raceAdvice(fault, context),
  };
}

function boundsAdvice(
  { cause, harmless, target, threads, accesses }: Fault,
  { language }: WordingContext,
): string {
  if (harmless)
    return 'The value is thrown away, so the result is not affected. Reading inside an if would avoid it.';
  if (cause === 'wrapped')
    return 'An unsigned index, such as threadIdx.x - 1, cannot be negative: it wraps to about four billion. Compute it as an int, and guard it where it can leave the array.';
  if (cause === 'freed') return 'Free it only after the last launch that uses it.';
  if (!target || cause === 'wild-pointer')
    return "A kernel can use only memory from cudaMalloc or cudaMallocManaged. Check that the pointer was set, and is not the host's.";
  const { index, length = 0, stride = 0, packedStride } = target;
  if (cause === 'dynamic-shared' && index >= 0) {
    const needed = (index + 1 + (threads && accesses ? threads[1] - accesses[0]!.thread : 0)) * stride;
    const given = length === 0 ? 'which this launch leaves at 0' : `here ${countOf(length * stride, 'byte')}`;
    return `An extern __shared__ array's size is the launch's third argument, in bytes, ${given}. At one element a thread it needs ${formatCount(needed)}.`;
  }
  if (packedStride) {
    return `The stride of ${arrayOf(target)} is ${stride} bytes, but the buffer's length suits ${packedStride}: WGSL pads a vec3 to the size of a vec4. Pad each element to ${stride} bytes on the host, or declare its numbers one by one.`;
  }
  const hidden =
    language === 'cuda' ? '' : ' WebGPU sends such an access to some other element, or drops it.';
  if (index < 0) return `Guard the access, so that the index cannot fall below 0.${hidden}`;
  if (index > 2 * length + 1024)
    return `The index is far out of range, so check where it comes from.${hidden}`;
  return `Guard the access with a test that the index is below ${formatCount(length)} (<, not <=), or make the array longer.${hidden}`;
}

function boundsWords(fault: Fault, context: WordingContext): FaultWords {
  const { target, cause, harmless, accesses: [access] = [] } = fault;
  const nested = (target?.text.match(/\[/g)?.length ?? 0) > 1;
  const but = !target
    ? ''
    : cause === 'freed'
      ? `, after ${target.variable} was freed`
      : cause === 'wrapped'
        ? ', by an unsigned index that has wrapped below zero'
        : nested
          ? `, which is outside ${arrayOf(target)}`
          : `, but ${arrayOf(target)} has ${countOf(target.length ?? 0, 'element')}`;
  const noun = access?.kind === 'read' ? 'read' : 'write';
  return {
    title: harmless
      ? 'A discarded read out of bounds'
      : cause === 'freed'
        ? `A ${noun} of freed memory`
        : `A ${noun} out of bounds`,
    evidence: access
      ? `${capitalised(deed(access, target?.text ?? 'memory that is in no allocation', context))}${but}.${extent(fault, context)}`
      : '',
    advice: boundsAdvice(fault, context),
  };
}

function unwrittenWords(fault: Fault, context: WordingContext): FaultWords {
  const { target, cause, harmless, accesses: [access] = [] } = fault;
  const advice = harmless
    ? 'The value is thrown away, so the result is not affected.'
    : cause === 'early-return'
      ? 'Some threads of this block returned before the barrier, and so never wrote their slots. Let every thread store a value, such as 0 where it has no work, and go on to the barrier.'
      : target?.space === 'private'
        ? "A thread's own variables start with whatever was left in their registers. Give it a value where it is declared."
        : target?.space === 'workgroup'
          ? 'Shared memory starts with whatever was left in it. Write every slot that is read, and then call __syncthreads().'
          : 'Memory from cudaMalloc starts with whatever was left in it. Fill it first, with cudaMemset or cudaMemcpy, and check the size that they are given.';
  return {
    title: harmless
      ? 'A discarded read of unwritten memory'
      : target?.space === 'private'
        ? 'A variable is used before it is set'
        : 'A read of memory that nothing wrote',
    evidence: access
      ? `${capitalised(deed(access, target?.text ?? 'memory', context))}, and nothing has written it.${extent(fault, context)}`
      : '',
    advice: harmless ? advice : `${advice} It may read as 0 here, but need not on an NVIDIA card.`,
  };
}

function divergenceWords(fault: Fault, context: WordingContext): FaultWords {
  const [first, second] = fault.accesses ?? [];
  return {
    title: 'Threads wait at different barriers',
    evidence:
      first && second
        ? `${capitalised(who(first, context))} waits at the barrier on ${lineOf(first, context)}, while thread ${second.thread} waits at ${first.line === second.line ? 'another call of it' : `the one on ${lineOf(second, context)}`}.${extent({ ...fault, count: 1 }, context)}`
        : '',
    advice:
      'Every thread of a block must reach the same __syncthreads(), or the block may hang or go on too early. Move the barrier out of the branch, or out of a loop that threads run a different number of times.',
  };
}

function notFiniteWords(
  { target, places: [place], count, outOf = count, value = 'NaN' }: Fault,
  context: WordingContext,
): FaultWords {
  const stored = place ? `, stored on ${lineOf(place, context)}` : '';
  const extentText =
    outOf > 1
      ? ` ${formatCount(count)} of the ${formatCount(outOf)} numbers in ${target?.variable} ${count === 1 ? 'is' : 'are'} NaN or infinite, and this is the first.`
      : '';
  return {
    title: 'An output is not a finite number',
    evidence: `${target?.text} is ${value}${stored}, though every input is finite.${extentText}`,
    advice:
      'Look for an overflow, as in exp() of a large number, and for a division by zero, or a root or logarithm of a negative number. Infinity over infinity, or less infinity, then gives NaN.',
  };
}

function roundingWords(
  { target, places: [place], count, outOf = count, value }: Fault,
  context: WordingContext,
): FaultWords {
  const reached =
    value === undefined
      ? ''
      : `: it had reached ${formatDecimal(value)}, and they were too small for its precision`;
  return {
    title: 'Additions are lost to rounding',
    evidence: `${formatCount(count)} of the ${formatCount(outOf)} atomic additions${place ? ` on ${lineOf(place, context)}` : ''} (${formatShare(count / outOf)}) left ${target?.text ?? 'the total'} as it was${reached}.`,
    advice: `Fold each block's values first and add once a block, or keep the total in ${context.language === 'cuda' ? 'a double or ' : ''}an integer.`,
  };
}

const WORDS: Record<FaultId, (fault: Fault, context: WordingContext) => FaultWords> = {
  race: raceWords,
  'global-race': raceWords,
  'out-of-bounds': boundsWords,
  uninitialized: unwrittenWords,
  'barrier-divergence': divergenceWords,
  'lost-value': lostWords,
  misaligned: misalignedWords,
  'inactive-lane': inactiveLaneWords,
  'undefined-result': undefinedResultWords,
  overflow: overflowWords,
  'not-finite': notFiniteWords,
  rounding: roundingWords,
  'failed-launch': failedLaunchWords,
  'unsynchronized-timer': timerWords,
  'stream-race': streamRaceWords,
  'unwritten-output': unwrittenOutputWords,
};

export function wordsFor(fault: Fault, context: WordingContext): FaultWords {
  return WORDS[fault.id](fault, context);
}
