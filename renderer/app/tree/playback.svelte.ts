/** A place in a sequence that is kept elsewhere. */
interface Cursor {
  count(): number;
  index(): number;
  seek(index: number): void;
}

/** Plays and steps through a sequence. Make it while a component is set up: its timer lives in an effect. */
export class Playback {
  playing = $state(false);

  constructor(
    private readonly cursor: Cursor,
    stepMs: number,
  ) {
    $effect(() => {
      if (!this.playing) return undefined;
      const timer = setInterval(() => this.advance(), stepMs);
      return () => clearInterval(timer);
    });
  }

  get count(): number {
    return this.cursor.count();
  }

  get index(): number {
    return this.clamped(this.cursor.index());
  }

  /** Any move by hand pauses. */
  go(index: number): void {
    this.playing = false;
    this.cursor.seek(this.clamped(index));
  }

  step(by: number): void {
    this.go(this.index + by);
  }

  /** Playing from the end starts over. */
  toggle(): void {
    this.playing = !this.playing;
    if (!this.playing) return;
    if (this.index === this.count - 1) this.cursor.seek(0);
    else this.advance();
  }

  /** Whether the key was one of the player's. */
  press(key: string): boolean {
    const actions: Record<string, (() => void) | undefined> = {
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.go(0),
      End: () => this.go(Infinity),
      ' ': () => this.toggle(),
    };
    actions[key]?.();
    return key in actions;
  }

  private advance(): void {
    this.cursor.seek(this.clamped(this.index + 1));
    if (this.index === this.count - 1) this.playing = false;
  }

  private clamped(index: number): number {
    return Math.max(0, Math.min(index, this.count - 1));
  }
}
