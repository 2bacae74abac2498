import { screen, type BrowserWindow, type Rectangle } from 'electron';
import type { Config } from '../config/config';

export const MINIMUM_SIZE = { width: 1024, height: 700 };
const DEFAULT_SIZE = { width: 1440, height: 900 };

function overlaps(a: Rectangle, b: Rectangle): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Where the window last was, unless that screen has since been unplugged. */
export function startingBounds(config: Config): Partial<Rectangle> {
  const last = config.value.window;
  if (last && screen.getAllDisplays().some(({ workArea }) => overlaps(workArea, last))) {
    return { x: last.x, y: last.y, width: last.width, height: last.height };
  }
  const room = screen.getPrimaryDisplay().workAreaSize;
  return {
    width: Math.min(DEFAULT_SIZE.width, room.width),
    height: Math.min(DEFAULT_SIZE.height, room.height),
  };
}

export function rememberBounds(window: BrowserWindow, config: Config): void {
  if (config.value.window?.maximized) window.maximize();
  window.on('close', () => {
    config.update(() => ({ window: { ...window.getNormalBounds(), maximized: window.isMaximized() } }));
  });
}
