import type { Finding } from '../../../core/profile/findings';
import { withCheckOf } from '../../../core/profile/merge';
import type { Profile } from '../../../core/profile/profile';
import { launchesOf } from '../../../core/profile/survey';
import { requestFor } from '../../../core/profile/replay';
import type { Launches } from '../program/launches.svelte';
import type { Device } from './device.svelte';
import type { Focus } from './focus.svelte';
import type { History } from './history.svelte';
import type { Jobs } from './jobs.svelte';
import type { Notices } from './notices.svelte';
import type { Panes } from './panes.svelte';

interface Parts {
  history: History;
  focus: Focus;
  panes: Panes;
  launches: Launches;
  device: Device;
  jobs: Jobs;
  notices: Notices;
}

/** The launches that were profiled, or all of the program's. */
type CheckScope = 'profiled' | 'all';

function launchCount({ survey, passes }: Profile): number {
  return survey ? launchesOf(survey).length : passes.length;
}

/** Looks for errors where the run did not, and takes the user to what a finding speaks of. */
export class Checks {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** What is left to check of the profile on screen. */
  get offers(): CheckScope[] {
    const { history, device, jobs } = this.#parts;
    const profile = history.shown?.profile;
    const request = history.shown?.runOn(device.engine)?.request;
    if (!profile?.passes.length || !request || jobs.busy) return [];
    const [checked, all] = [profile.checked?.launches ?? 0, launchCount(profile)];
    // An edited shader stands in for one launch alone.
    const hasOthers =
      all > profile.passes.length && !(request.target.kind === 'replay' && request.target.source);
    return [
      ...(checked === 0 ? (['profiled'] as const) : []),
      ...(hasOthers && checked < all ? (['all'] as const) : []),
    ];
  }

  async run(scope: CheckScope): Promise<void> {
    const { history, device, jobs, notices } = this.#parts;
    const entry = history.shown;
    const run = entry?.runOn(device.engine);
    if (!entry?.profile || !run) return;
    const asked = entry.profile;
    const { launch, passes } = asked;
    const request = requestFor(
      run.request,
      entry.profile,
      scope === 'all' || passes.length > 1 ? undefined : launch,
    );
    const found = await notices.attempt('run', () =>
      jobs.run('Checking', (controls) => run.engine.check(request, controls)),
    );
    if (found) entry.gain(asked, (profile) => withCheckOf(found, profile));
  }

  /** Show me: goes to the finding's launch, block, stage and thread. */
  async show({ show: { pane, launch, ...view } }: Finding): Promise<void> {
    const { focus, panes, launches } = this.#parts;
    if (launch !== undefined && !(await launches.profile(launch))) return;
    Object.assign(focus, { range: undefined, rows: undefined, markedLines: [], fault: undefined }, view);
    if (pane === 'banks') focus.treeMode = 'banks';
    if (view.markedLines?.length) panes.reveal('source');
    if (pane !== 'source' && pane !== 'timing') panes.point(pane === 'banks' ? 'tree' : pane);
  }
}
