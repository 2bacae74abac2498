import { isAllChecked } from '../../../core/profile/merge';
import type { Profile } from '../../../core/profile/profile';
import { requestFor } from '../../../core/profile/replay';
import { measuring } from '../../../core/profile/request';
import { launchesOf } from '../../../core/profile/survey';
import type { Device } from '../state/device.svelte';
import type { HistoryEntry } from '../state/history.svelte';
import type { Jobs } from '../state/jobs.svelte';
import type { Notices } from '../state/notices.svelte';
import type { Runner } from '../state/runner.svelte';
import type { Setup } from '../state/setup.svelte';
import type { Viewer } from '../state/viewer.svelte';
import { describeCommand } from '../summary/describe';

interface Parts {
  viewer: Viewer;
  setup: Setup;
  runner: Runner;
  device: Device;
  jobs: Jobs;
  notices: Notices;
}

/** Whether a profile has the strip of commands. A single kernel has none. */
export function showsProgram({ survey, passes }: Profile): boolean {
  return !!survey && (survey.output !== undefined || passes.length === 0 || launchesOf(survey).length > 1);
}

/** Moves the entry on screen from one launch of its program to another. */
export class Launches {
  /** The launch that was picked, until its profile begins to arrive. */
  #picked = $state.raw<{ entry: HistoryEntry; launch: number }>();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get picked(): number | undefined {
    return this.#picked?.entry === this.#parts.viewer.entry ? this.#picked?.launch : undefined;
  }

  /** The launches that were profiled together at first, where one of them is now shown alone. */
  get chain(): Profile | undefined {
    const entry = this.#parts.viewer.entry;
    if (entry?.profile?.passes.length !== 1) return undefined;
    return entry.earlierProfiles.find(({ passes }) => passes.length > 1);
  }

  /** Says whether the launch is now on screen. */
  async profile(launch: number): Promise<boolean> {
    const { viewer, runner, device, notices } = this.#parts;
    const entry = viewer.entry;
    const shown = entry?.profile;
    if (!entry || !shown?.survey) return false;
    notices.dismiss('launch');
    this.#rememberForRun(shown, launch);
    const isWanted = (profile: Profile): boolean =>
      profile.passes.length === 1 && (profile.launch ?? 0) === launch;
    const known = [shown, ...entry.earlierProfiles].find(isWanted);
    if (known) return this.show(known);
    const run = entry.runOn(device.engine);
    // A CUDA host that is still running has not yet given its program.
    if (run && !shown.survey.program && entry.growing) return false;
    if (!run || (run.request.target.kind === 'cuda' && !shown.survey.program))
      return this.#offerRun(entry, launch);

    const picked = (this.#picked = { entry, launch });
    const request = measuring(requestFor(run.request, shown, launch), {
      check: isAllChecked(shown) ? false : run.request.measure.check,
    });
    const result = await runner.runRequest(request, { launchOf: viewer.unpinned(entry) });
    if (this.#picked === picked) this.#picked = undefined;
    return result !== undefined && result === viewer.entry;
  }

  /** Goes back to a profile that the entry on screen has had. */
  show(profile: Profile): true {
    const { viewer, jobs } = this.#parts;
    const shown = viewer.entry!;
    if (profile === shown.profile && !this.#picked) return true;
    if (this.#picked || shown.growing) jobs.cancel();
    this.#picked = undefined;
    const entry = profile === shown.profile ? shown : viewer.unpinned(shown);
    entry.takeLaunch(profile);
    entry.settle(true);
    viewer.show(entry);
    return true;
  }

  /** The next Run of the same program profiles what was picked. */
  #rememberForRun({ survey, parameters }: Profile, launch: number): void {
    const { setup } = this.#parts;
    const { editing, replay } = setup;
    if (!editing && replay && replay.program.id === survey!.program?.id)
      setup.chooseProgram({ ...replay, launch });
    if (editing?.language === 'cuda' && editing.name === parameters?.source?.name)
      editing.kernelToProfile = launchesOf(survey!)[launch]?.kernel;
  }

  /** Nothing from a file runs until the user says so. */
  #offerRun(entry: HistoryEntry, launch: number): false {
    const { notices, setup, runner } = this.#parts;
    const { title, survey } = entry.profile!;
    const program = survey!.program;
    this.#picked = { entry, launch };
    if (!program) {
      const known = describeCommand(launchesOf(survey!)[launch]!);
      const message = `Launch ${launch}: ${known}. Its kernel and data are not here, so it cannot be profiled.`;
      notices.post({ id: 'launch', level: 'info', message });
      return false;
    }
    setup.chooseProgram({ title, program, launch });
    notices.post({
      id: 'launch',
      level: 'info',
      message: `Launch ${launch} has not been profiled on this device.`,
      action: { label: 'Run the program here', run: () => runner.runForm() },
    });
    return false;
  }
}
