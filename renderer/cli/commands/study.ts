import { studyRequestOf } from '../../../core/options';
import { countOf } from '../../../core/profile/format';
import type { Axis } from '../../../core/profile/study';
import { flagOf } from '../../../core/options/launch';
import { tunedShapeOf } from '../../engine/study-points';
import type { Subcommand } from '../command';
import { engineFor, optionsFor } from '../engine';
import { readInputs, withFiles } from '../inputs';
import { studyOutcome } from '../report/study';
import { warn } from '../streams';

/** `--n 65,536` may be meant as one number. A list of powers of two, or of threads, hardly is. */
function mayBeOneNumber({ name, values }: Axis): boolean {
  const isPowerOfTwo = (value: unknown): boolean => Number.isInteger(Math.log2(Number(value)));
  return name !== 'threads' && /^\d{1,3}(,\d{3})+$/.test(values.join()) && !values.every(isPowerOfTwo);
}

export const study: Subcommand = async (job) => {
  const { line } = job;
  for (const { name, values } of line.launch!.lists.filter(mayBeOneNumber)) {
    await warn(
      `${flagOf(name)} is taken as a list of ${values.length} values: ${values.join(' and ')}. For one number, write ${values.join('')}.`,
    );
  }
  const request = studyRequestOf(line, await readInputs(line));
  const result = await engineFor(job).study(
    { ...request, base: await withFiles(line, request.base) },
    optionsFor(job),
  );
  const outcome = studyOutcome(result, line.base);
  const best = result.kind === 'tune' && tunedShapeOf(result);
  if (!best) return outcome;
  await window.gridfold.keepTunedShape(best);
  return {
    ...outcome,
    json: { ...outcome.json, best },
    write(page) {
      outcome.write(page);
      page.heading(
        `Best: ${countOf(best.blocks, 'block')} of ${countOf(best.threads, 'thread')}`,
        'It is kept for this device. Runs of about this size use it, unless given --blocks or --threads.',
      );
    },
  };
};
