import { badInput } from '../../profile/errors';
import { isProfile } from '../../profile/study';
import type { Command } from '../command';
import { readRecording } from '../inputs';
import { profileOutcome } from '../report/profile';
import { studyOutcome } from '../report/study';

export const show: Command = async ({ line }) => {
  const path = line.paths[0]!;
  const recording = await readRecording(path, line);
  if (isProfile(recording)) return profileOutcome(recording, line.stages);
  if (line.stages) throw badInput(`${path} holds many runs, and no stages. Leave out --stages.`);
  return studyOutcome(recording);
};
