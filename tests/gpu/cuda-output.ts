import { expect } from 'vitest';
import { asked } from './requests';
import { engine } from './runner';

/** A busy machine is slow to compile the larger shaders. */
export const PATIENT = { deadlineMs: 150_000 };

export async function outputOf(source, cuda?) {
  const { survey } = await engine.run(
    asked({ kind: 'cuda', source, cuda, samples: 1, batch: 1, timingOnly: true }),
    PATIENT,
  );
  expect(survey.output).toMatchObject({ exitCode: 0, stderr: '' });
  return survey.output.stdout;
}
