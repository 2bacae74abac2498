/** The whole engine under Node. */
import { afterAll } from 'vitest';
import { DirectEngine } from '../../renderer/engine/direct';
import type { Restriction } from '../../renderer/profile/device';
import type { Profile } from '../../renderer/profile/profile';
import type { RunRequest } from '../../renderer/profile/request';
import { gpu } from './dawn';

const engines: DirectEngine[] = [];
afterAll(() => engines.forEach((each) => each.dispose()));

export function engineWith(...restrictions: Restriction[]): DirectEngine {
  engines.push(new DirectEngine(gpu, { preference: 'high-performance', restrictions }));
  return engines.at(-1)!;
}

export const engine = engineWith();

/** A whole profile, from few samples unless the request asks for more. */
export function run(request: RunRequest, on = engine): Promise<Profile> {
  return on.run({ samples: 2, ...request });
}

/** The checked result and its timing alone. */
export function runPlain(request: RunRequest, on = engine): Promise<Profile> {
  return on.run({ samples: 1, batch: 1, timingOnly: true, ...request });
}
