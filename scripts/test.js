/** `npm test`: the same set-up as `npm start`, then every test. */
import { spawnSync } from 'node:child_process';
import { build, toolScript } from './build.js';
import { installDependencies } from './dependencies.js';
import { ROOT, setUp } from './project.js';
import { runtimeFolder } from './runtime.js';

await setUp(() => {
  installDependencies();
  build();
  runtimeFolder();
});

const suites = [
  [toolScript('vitest'), 'run'],
  [toolScript('@playwright/test', 'playwright'), 'test'],
];
const statuses = suites.map(
  (args) => spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit' }).status,
);
process.exitCode = statuses.every((status) => status === 0) ? 0 : 1;
