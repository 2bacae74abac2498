/** The host's link to the engine, which counts the program's commands and can hold them back for a while. */
import type { EngineLink } from './link';

/** The most calls that are held, and the most bytes that one of them may write. */
const MOST_HELD = { calls: 1024, bytes: 1 << 16 };

export class CommandQueue {
  /** Any call of it that needs an answer first releases those that are held. */
  readonly link: EngineLink;
  /** How many have been sent. */
  commands = 0;
  private held?: { first(): void; calls: (() => void)[] };

  constructor(engine: EngineLink) {
    const counted =
      <Args extends unknown[], Answer>(send: (...args: Args) => Answer) =>
      (...args: Args): Answer => {
        this.commands++;
        return send(...args);
      };
    const command =
      <Args extends unknown[]>(send: (...args: Args) => void) =>
      (...args: Args): void =>
        this.inOrder(() => counted(send)(...args));
    const asking =
      <Args extends unknown[], Answer>(ask: (...args: Args) => Answer) =>
      (...args: Args): Answer => {
        this.release();
        return ask(...args);
      };
    const write = command(engine.write);
    this.link = {
      ...engine,
      allocate: command(engine.allocate),
      copy: command(engine.copy),
      launch: command(engine.launch),
      mark: () => this.inOrder(engine.mark),
      write: (offset, byteLength, bytes, about) => {
        if (bytes && byteLength > MOST_HELD.bytes) this.release();
        write(offset, byteLength, this.held ? bytes?.slice() : bytes, about);
      },
      writeShared: asking(counted(engine.writeShared)),
      read: asking((offset, byteLength, about) => {
        if (about) this.commands++;
        return engine.read(offset, byteLength, about);
      }),
      launchGuarded: asking(counted(engine.launchGuarded)),
      loadGlobals: asking((...args) => (this.commands = engine.loadGlobals(...args))),
      idle: asking(engine.idle),
      isIdle: asking(engine.isIdle),
      elapsedNs: asking(engine.elapsedNs),
    };
  }

  /** Holds the calls from here on. `first` is done just before they are sent. */
  hold(first: () => void): void {
    this.held ??= { first, calls: [] };
  }

  inOrder(call: () => void): void {
    if (!this.held) call();
    else if (this.held.calls.push(call) >= MOST_HELD.calls) this.release();
  }

  release(): void {
    const { held } = this;
    this.held = undefined;
    held?.first();
    for (const call of held?.calls ?? []) call();
  }
}
