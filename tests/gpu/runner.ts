/** The whole engine under Node. */
import { afterAll } from 'vitest';
import { DirectEngine } from '../../renderer/engine/direct';
import type { PreparedChain } from '../../renderer/engine/chain';
import { chainOf } from '../../renderer/engine/run';
import { inspect, surveyRequest } from '../../renderer/engine/survey';
import { completeRequest } from '../../core/options';
import type { Restriction } from '../../core/profile/device';
import type { Profile } from '../../core/profile/profile';
import { requestOf, type DataFile, type RunParameters } from '../../core/profile/request';
import type { Inspection } from '../../core/program/plan';
import { gpu } from './dawn';

const engines: DirectEngine[] = [];
afterAll(() => engines.forEach((each) => each.dispose()));

export function engineWith(...restrictions: Restriction[]): DirectEngine {
  engines.push(new DirectEngine(gpu, { preference: 'high-performance', restrictions }));
  return engines.at(-1)!;
}

export const engine = engineWith();

/** A whole profile, from few samples and with no checked run unless the request asks for more. */
export function run(request: RunParameters<DataFile>, on = engine): Promise<Profile> {
  return on.run(requestOf({ samples: 2, check: false, ...request }));
}

/** A request's launches, ready for instrumented runs of the caller's own. It lasts until the engine's next job. */
export async function prepared(
  parameters: RunParameters<DataFile>,
  on = engine,
): Promise<{ chain: PreparedChain; inspect(): Promise<Inspection> }> {
  const request = completeRequest(requestOf(parameters));
  const surveyed = await surveyRequest(await on.job(), request);
  return {
    chain: (await chainOf(surveyed, request.measure))!,
    inspect: () => inspect(surveyed.plan, surveyed.loaded),
  };
}

/** The checked result and its timing alone. */
export function runPlain(request: RunParameters<DataFile>, on = engine): Promise<Profile> {
  return on.run(requestOf({ samples: 1, batch: 1, timingOnly: true, ...request }));
}
