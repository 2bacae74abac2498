/** Finds where a page's frames end. A frame ends with a task that drew on a canvas, or launched from an animation callback. */
import { observe, wrap } from './wrap';

interface FrameListener {
  launches(): number;
  onFrameEnd(): void;
}

export function hookFrames({ launches, onFrameEnd }: FrameListener): void {
  let task: { launchesBefore: number; drew: boolean; time?: number } | undefined;
  const postTask = scheduler.postTask.bind(scheduler);

  const endTask = (): void => {
    if (task && (task.drew || launches() > task.launchesBefore)) onFrameEnd();
    task = undefined;
  };
  const currentTask = (time?: number): NonNullable<typeof task> => {
    // On a slow device the next animation frame can come first.
    if (time !== undefined && time !== task?.time) endTask();
    if (!task) void postTask(endTask, { priority: 'user-blocking' });
    return (task ??= { launchesBefore: launches(), drew: false, time });
  };

  observe(GPUCanvasContext.prototype, 'getCurrentTexture', () => (currentTask().drew = true));
  wrap(globalThis as AnimationFrameProvider, 'requestAnimationFrame', ({ args: [callback], proceed }) => {
    if (typeof callback !== 'function') return proceed();
    return proceed([(time: number) => (currentTask(time), callback(time))]);
  });
}
