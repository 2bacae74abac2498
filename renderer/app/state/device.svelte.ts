import { createEngine } from '../../engine/client';
import type { Engine } from '../../engine/engine';
import type { AdapterPreference, DeviceReport, Restriction } from '../../../core/profile/device';
import { messageOf } from '../../../core/profile/errors';

/** The adapter in use, and its engine. */
export class Device {
  report = $state.raw<DeviceReport>();
  /** Why there is no device. */
  problem = $state<string>();
  /** How often the GPU process has ended by its own fault. */
  crashes = $state(0);
  #engine!: Engine;
  readonly #restrictions: Restriction[];

  constructor(preference: AdapterPreference, restrictions: Restriction[]) {
    this.#restrictions = restrictions;
    void this.open(preference);
  }

  get engine(): Engine {
    return this.#engine;
  }

  get opening(): boolean {
    return !this.report && !this.problem;
  }

  async open(preference: AdapterPreference): Promise<void> {
    this.#engine?.dispose();
    this.#engine = createEngine({
      choice: { preference, restrictions: this.#restrictions },
      restartGpu: () => window.gridfold.restartGpu(),
    });
    await this.identify();
  }

  async identify(): Promise<void> {
    const engine = this.#engine;
    this.report = this.problem = undefined;
    try {
      const report = await engine.device();
      if (engine === this.#engine) this.report = report;
    } catch (error) {
      if (engine === this.#engine) this.problem = messageOf(error);
    }
  }
}
