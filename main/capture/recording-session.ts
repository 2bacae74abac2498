/** One recording of one page: the orders that its hooks follow, and the rules for when it ends. It needs no Electron. */
import * as z from 'zod';
import type { CaptureStatus, RecordingLimits } from '../../preload/capture';
import type { Order } from '../../core/capture/orders';
import { messageOf } from '../../core/profile/errors';
import { codeOf, writeFailure } from '../files/disk';
import { DEFAULT_LAUNCHES, DEFAULT_SECONDS, MAX_LAUNCHES, type Ending } from './endings';
import { OverLimit, type Inbox } from './inbox';

/** How long nothing must happen: after a launch, and where launches are still awaited. */
const QUIET_MS = 3000;
const AWAITING_MS = 10_000;
/** A hook that is at work says so twice a second. One that is silent for this long has gone. */
const SILENCE_MS = 2500;
/** How long the hooks may take over what was submitted before the end, with nothing more arriving. */
const FINISHING_MS = 30_000;

/** After these, nothing more can come or be kept. */
const ABRUPT: Ending['reason'][] = ['quiet', 'closed', 'crashed', 'not-loaded', 'malformed', 'disk'];

function faultIn(error: unknown): string {
  const issue = error instanceof z.ZodError && error.issues[0];
  return issue ? `${issue.path.join('.')}: ${issue.message}` : messageOf(error);
}

export class RecordingSession {
  readonly ended: Promise<Ending>;
  /** What `record` was given. */
  limits?: RecordingLimits;
  maxLaunches = MAX_LAUNCHES;
  #loadedAt?: number;
  #recordingAt = 0;
  #ending?: Ending;
  #isOver = false;
  #resolve!: (ending: Ending) => void;
  /** Whether each hook is recording, by its context. One in a page that has been reloaded is `retired`. */
  readonly #hooks: ('waiting' | 'recording' | 'ended' | 'retired')[] = [];
  #waiters: (() => void)[] = [];
  /** When the page last did anything, when a hook last spoke, and when the last launch came. */
  #activeAt = 0;
  #heardAt = 0;
  #launchedAt = 0;
  #firstLaunchAt?: number;

  /** `unattended` has no user to stop it. */
  constructor(
    private readonly inbox: Inbox,
    private readonly unattended: boolean,
  ) {
    this.ended = new Promise((resolve) => (this.#resolve = resolve));
  }

  get status(): CaptureStatus {
    const open = this.#loadedAt === undefined ? 'loading' : this.limits ? 'recording' : 'open';
    return {
      phase: this.#ending ? 'finishing' : this.inbox.log.launches > 0 ? 'recording' : open,
      usesWebGpu: this.#hooks.length > 0,
      launches: Math.min(this.inbox.log.launches, this.maxLaunches),
      bytes: this.inbox.storedBytes,
    };
  }

  /** With `reloading`, the hooks that there are now will not take part. */
  record(limits: RecordingLimits, reloading: boolean): void {
    if (this.limits || this.#ending) return;
    this.limits = limits;
    const most = this.unattended && limits.seconds === undefined ? DEFAULT_LAUNCHES : MAX_LAUNCHES;
    this.maxLaunches = Math.min(limits.launches ?? most, MAX_LAUNCHES);
    this.#recordingAt = this.#activeAt = Date.now();
    if (reloading) {
      this.#hooks.fill('retired');
      this.#loadedAt = undefined;
    }
    this.#wake();
  }

  noteLoaded(): void {
    this.#loadedAt ??= Date.now();
    this.noteActivity();
  }

  noteActivity(): void {
    this.#activeAt = Date.now();
  }

  /** A script is running, so its hook cannot speak. */
  noteBusy(): void {
    this.#activeAt = this.#heardAt = Date.now();
  }

  /** Without `last`, a new hook's first order. */
  async orderAfter(last?: { context: number; phase: string }): Promise<Order> {
    const context = last?.context ?? this.#hooks.push('waiting') - 1;
    if (!last) this.noteActivity();
    while (this.#hooks[context] === 'retired' || this.#order(context).phase === last?.phase) {
      await new Promise<void>((resolve) => this.#waiters.push(resolve));
    }
    const order = this.#order(context);
    if (order.phase === 'recording' && this.#hooks[context] === 'waiting') this.#hooks[context] = 'recording';
    return order;
  }

  receive(context: number, message: Buffer): void {
    if (this.#isOver || !['recording', 'ended'].includes(this.#hooks[context] ?? '')) return;
    const { inbox } = this;
    const before = inbox.log.launches;
    try {
      const ended = inbox.receive(context, message);
      if (ended) {
        this.#hooks[context] = 'ended';
        // A fault in the last submissions says more than the plain end that came before it.
        const isFault = ended.reason === 'rejected' || ended.reason === 'lost';
        if (isFault && this.#ending) this.#ending = ended;
        this.end(ended);
      }
    } catch (error) {
      const isDisk = /^E[A-Z]+$/.test(codeOf(error));
      if (error instanceof OverLimit) this.#finish({ reason: 'size' });
      else
        this.end(
          isDisk
            ? { reason: 'disk', detail: writeFailure('the capture', error).message }
            : { reason: 'malformed', detail: faultIn(error) },
        );
    }
    this.#activeAt = this.#heardAt = Date.now();
    if (inbox.log.launches === before) return;
    this.#launchedAt = Date.now();
    this.#firstLaunchAt ??= Date.now();
    if (inbox.log.launches >= this.maxLaunches) this.#finish({ reason: 'launches' });
  }

  /** The hooks still send what the page had submitted. */
  end(ending: Ending): void {
    if (ABRUPT.includes(ending.reason)) return this.#finish(ending);
    if (!this.#ending) this.#heardAt = this.#launchedAt = Date.now();
    this.#ending ??= ending;
    this.#wake();
    if (!this.#hooks.includes('recording')) this.#finish(this.#ending);
  }

  /** To be called several times a second. */
  tick(): void {
    const now = Date.now();
    if (this.#ending) {
      if (now - this.#launchedAt > FINISHING_MS) this.#finish((this.#ending = { reason: 'unanswered' }));
      else if (now - this.#heardAt > SILENCE_MS) this.#finish(this.#ending);
      return;
    }
    if (!this.limits) return;
    const { launches, seconds } = this.limits;
    const begunAt = this.#loadedAt ?? this.#firstLaunchAt;
    if (begunAt === undefined) {
      const detail = `it was still loading after ${DEFAULT_SECONDS} seconds.`;
      if (this.unattended && now - this.#recordingAt > DEFAULT_SECONDS * 1000)
        this.end({ reason: 'not-loaded', detail });
      return;
    }
    const startedAt = Math.max(begunAt, this.#recordingAt);
    if (seconds !== undefined) {
      if (now - startedAt > seconds * 1000) this.end({ reason: 'seconds' });
    } else if (this.unattended) {
      const isAwaiting = this.inbox.log.launches < (launches ?? 1);
      const patienceFrom = launches === undefined ? this.#firstLaunchAt : this.#launchedAt;
      if (now - this.#activeAt > (isAwaiting ? AWAITING_MS : QUIET_MS)) this.end({ reason: 'quiet' });
      else if (now - Math.max(startedAt, patienceFrom ?? 0) > DEFAULT_SECONDS * 1000) {
        // With no recent launch there is nothing to wait for, and a page that is stuck could not answer.
        if (now - this.#launchedAt < AWAITING_MS) this.end({ reason: 'restless' });
        else this.#finish({ reason: this.inbox.log.launches > 0 ? 'restless' : 'quiet' });
      }
    }
  }

  #order(context: number): Order {
    const { limits } = this;
    if (this.#ending) return { context, phase: 'stopped' };
    if (!limits) return { context, phase: 'waiting' };
    const oneFrame = !limits.everyFrame && limits.launches === undefined && limits.seconds === undefined;
    return { context, phase: 'recording', limits: { launches: this.maxLaunches, oneFrame } };
  }

  #wake(): void {
    for (const waiter of this.#waiters.splice(0)) waiter();
  }

  #finish(ending: Ending): void {
    this.#ending ??= ending;
    this.#isOver = true;
    this.#resolve(ending);
  }
}
