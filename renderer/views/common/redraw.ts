/** Merges any number of requests into one drawing in the next frame, and sleeps in between. */
export class Redraw {
  private frame: number | undefined;
  private wanted = false;
  private held = false;

  constructor(private readonly draw: () => void) {}

  request(): void {
    this.wanted = true;
    if (this.held) return;
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      this.wanted = false;
      this.draw();
    });
  }

  /** While held, nothing is drawn; what was asked for meanwhile is drawn on release. */
  hold(held: boolean): void {
    this.held = held;
    if (held) this.cancel();
    else if (this.wanted) this.request();
  }

  cancel(): void {
    if (this.frame !== undefined) cancelAnimationFrame(this.frame);
    this.frame = undefined;
  }
}
