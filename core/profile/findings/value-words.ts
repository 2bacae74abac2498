/** Words for the faults that the data flow shows, and for a misaligned access. */
import type { Fault } from '../faults';
import { formatCount, formatDecimal } from '../format';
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

export function lostWords(
  { target, accesses: [write] = [], count, outOf = count, cause }: Fault,
  context: WordingContext,
): FaultWords {
  const others = target?.others ?? [];
  const inLanes = target?.space === 'private';
  const listed =
    target && inLanes
      ? `${others.length > 1 ? 'those of threads' : 'that of thread'} ${others.join(', ')}`
      : target && others.map((index) => `${arrayOf(target)}[${index}]`).join(', ');
  const also =
    others.length > 0
      ? ` ${cause === 'counted-twice' ? 'So' : 'Nor'} ${others.length > 1 ? 'are' : 'is'} ${listed}${others.length >= 8 ? ' and perhaps more' : ''}.`
      : '';
  const verb = inLanes ? 'offers' : write?.kind === 'read' ? 'reads' : 'writes';
  const slot =
    write && target
      ? `${context.oneBlock ? '' : `In block ${write.block}, `}${target.text}, which thread ${write.thread} ${verb} on ${lineOf(write, context)},`
      : 'A slot';
  const share = `${formatCount(count)} of the ${inLanes ? 'warp' : 'block'}'s ${formatCount(outOf)} values`;
  return cause === 'counted-twice'
    ? {
        title: 'The reduction counts a value twice',
        evidence: `${slot} is added in more than once.${also} The result counts ${share} twice or more.`,
        advice:
          'Each stage must add only the slots that no earlier stage has taken. Check the first offset, and that the partner lies within the slots still in play.',
      }
    : {
        title: 'The reduction loses values',
        evidence: `${slot} is ${inLanes ? 'not in the result' : 'never read again'}.${also} The result lacks ${share}.`,
        advice: Number.isInteger(Math.log2(outOf))
          ? `Check where the fold starts and stops: its offsets must run from half the ${inLanes ? 'lanes' : 'slots'} all the way down to 1.`
          : `Halving ${formatCount(outOf)} slots comes to an odd number, and the last slot then has no partner. Use a power of two of threads, or round each half up and guard the partner's index.`,
      };
}

export function inactiveLaneWords(fault: Fault, context: WordingContext): FaultWords {
  const [access] = fault.accesses!;
  if (fault.cause === 'own-mask')
    return {
      title: 'A lane is missing from its own mask',
      evidence: `${capitalised(who(access!, context))} calls ${fault.reason} on ${lineOf(access!, context)} with a mask that lacks its lane.${extent(fault, context)}`,
      advice:
        'The result is then undefined. Let only the lanes of the mask make the call, or name every caller in it.',
    };
  return {
    title: 'A shuffle reads a lane that takes no part',
    evidence: `${capitalised(who(access!, context))} takes a value by ${fault.reason} on ${lineOf(access!, context)} from a lane that is absent, outside its mask or does not make the call, and that value reaches the output.${extent(fault, context)}`,
    advice:
      'What such a lane gives is undefined, even where it comes out as 0. Launch whole warps and let idle lanes hold a neutral value, or use the value only where its lane exists.',
  };
}

export function undefinedResultWords(fault: Fault, context: WordingContext): FaultWords {
  const { reason, value, accesses: [access] = [] } = fault;
  return {
    title: 'A function is given an argument that it has no result for',
    evidence: `${capitalised(who(access!, context))} gives ${reason}() the argument ${value} on ${lineOf(access!, context)}, and the result reaches the output.${extent(fault, context)}`,
    advice: `WGSL leaves that result to the device: one gives a number, and another NaN. ${reason === 'pow' ? 'Multiply to square a value, or take its abs() first.' : 'Clamp the argument, or test it first.'}`,
  };
}

export function overflowWords(fault: Fault, context: WordingContext): FaultWords {
  const { cause, value, accesses: [access] = [] } = fault;
  const [thread, number, line] = [
    capitalised(who(access!, context)),
    formatDecimal(value!),
    lineOf(access!, context),
  ];
  const wide =
    context.language === 'cuda' ? 'Keep the sum in a long long' : 'Keep the sum in two words, or in a float';
  return {
    title: cause === 'narrowed' ? 'A sum is cut down to 32 bits' : 'A signed sum overflows',
    evidence: `${thread} ${cause === 'narrowed' ? `converts ${number} to an int on ${line}` : `adds up to ${number} on ${line}`}, which 32 signed bits cannot hold, and the result reaches the output.${extent(fault, context)}`,
    advice: `${wide}${cause === 'narrowed' ? ' all the way, in parameters too' : ''}, unless it is meant to wrap.`,
  };
}

export function misalignedWords(fault: Fault, context: WordingContext): FaultWords {
  const { target, alignment, accesses: [access] = [] } = fault;
  const { needed, offset } = alignment!;
  return {
    title: 'An access is not aligned',
    evidence: `${capitalised(deed(access!, target?.text ?? 'memory', context))} with a type that must lie at a multiple of ${needed} bytes, but it lies at byte ${formatCount(offset)}${target ? ` of ${arrayOf(target)}` : ''}.${extent(fault, context)}`,
    advice:
      'An NVIDIA card stops the kernel there, with "misaligned address". Start the wide accesses at an aligned element, and take the ones before it singly.',
  };
}
