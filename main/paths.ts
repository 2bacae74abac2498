import { app } from 'electron';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const built = dirname(dirname(fileURLToPath(import.meta.url)));

export const PAGES = join(built, 'renderer');
export const PRELOAD = join(built, 'preload', 'index.cjs');
export const ICON = join(built, 'icon.png');
export const RECORDINGS = join(built, 'recordings');

export const CONFIG_FOLDER = resolve(process.env.GRIDFOLD_CONFIG_DIR || app.getPath('userData'));
