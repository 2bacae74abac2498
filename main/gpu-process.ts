import { app } from 'electron';
import { setTimeout } from 'node:timers/promises';

const EXIT_TIMEOUT_MS = 5000;

function gpuProcessGone(): Promise<void> {
  return new Promise((resolve) => {
    const check = (_: unknown, { type }: Electron.Details): void => {
      if (type !== 'GPU') return;
      app.off('child-process-gone', check);
      resolve();
    };
    app.on('child-process-gone', check);
  });
}

/** Tells of each end of the GPU process that was its own fault, and not that of `restartGpu`. */
export function onGpuCrash(listener: () => void): void {
  app.on('child-process-gone', (_, { type, reason }) => {
    if (type === 'GPU' && (reason === 'crashed' || reason === 'abnormal-exit')) listener();
  });
}

/** Nothing in WebGPU stops a running kernel. Chromium starts a new GPU process when this one has gone. */
export async function restartGpu(): Promise<void> {
  const gpu = app.getAppMetrics().find(({ type }) => type === 'GPU');
  if (!gpu) return;
  const gone = gpuProcessGone();
  try {
    process.kill(gpu.pid, 'SIGKILL');
  } catch {
    return; // It has just ended by itself.
  }
  await Promise.race([gone, setTimeout(EXIT_TIMEOUT_MS)]);
}
