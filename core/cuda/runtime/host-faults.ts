/** Finds the errors that only the host shows: a rejected or failed launch that it passes over, and a wrong timer. */
import type { Fault } from '../../profile/faults';
import type { SourcePlace } from '../../profile/source';
import type { HostProcess } from './process';

export interface SeenLaunch {
  kernel: string;
  /** How many launches ran before it. */
  launch: number;
  place?: SourcePlace;
}

export class HostFaults {
  private readonly found = new Map<string, Fault>();
  /** Those in `found` that asking for the last error would take back, with their counts since it was last asked. */
  private readonly unasked = new Map<string, number>();
  /** How often the host has read its clock. */
  readings = 0;
  /** The last launch since the clock was read, while nothing has waited for it. */
  private running?: SeenLaunch;
  /** A fault only if the clock is not read again: see `clockRead`. */
  private doubtful?: Fault;
  /** Faults only if the program then ends as if all were well. */
  private readonly failed: Fault[] = [];

  constructor(private readonly host: HostProcess) {}

  /** One fault for each place. Gives its key. */
  private add(fault: Fault): string {
    const key = JSON.stringify([fault.id, fault.kernel, fault.places]);
    const known = this.found.get(key);
    if (known) known.count++;
    else this.host.link.faults([...this.found.set(key, fault).values()]);
    return key;
  }

  rejected({ kernel, launch, place }: SeenLaunch, reason: string): void {
    const key = this.add({
      id: 'failed-launch',
      kernel,
      launch,
      places: place ? [place] : [],
      count: 1,
      reason,
    });
    this.unasked.set(key, (this.unasked.get(key) ?? 0) + 1);
  }

  stopped({ kernel, launch, place }: SeenLaunch, reason: string): void {
    const places = place ? [place] : [];
    this.failed.push({ id: 'failed-launch', cause: 'stopped', kernel, launch, places, count: 1, reason });
  }

  errorAsked(): void {
    if (this.unasked.size === 0) return;
    for (const [key, count] of this.unasked)
      if ((this.found.get(key)!.count -= count) === 0) this.found.delete(key);
    this.unasked.clear();
    this.host.link.faults([...this.found.values()]);
  }

  launched(launch: SeenLaunch): void {
    if (this.readings > 0) this.running = launch;
  }

  /** The host waited; or it recorded an event, and so times the GPU by that and only itself by its clock. */
  timedRightly(): void {
    this.running = undefined;
  }

  /**
   * Readings come in pairs, a start and an end. A launch between one pair and the next, such as a warm-up, is timed
   * by neither, unless the reading after it proves to be the last and so no start.
   */
  clockRead(): void {
    const isEnd = ++this.readings % 2 === 0;
    this.doubtful = undefined;
    if (!this.running) return;
    const { kernel, launch, place } = this.running;
    this.running = undefined;
    const places = [place, this.host.place()].filter((each) => each !== undefined);
    const fault: Fault = { id: 'unsynchronized-timer', kernel, launch, places, count: 1 };
    if (isEnd) this.add(fault);
    else this.doubtful = fault;
  }

  finish(exitCode?: number): void {
    if (exitCode === 0) for (const fault of this.failed) this.add(fault);
    if (this.doubtful) this.add(this.doubtful);
    this.host.link.faults([...this.found.values()]);
  }
}
