import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

/** These read clocks. A software adapter uses every core, so they run last, and one at a time. */
const CLOCKED = 'tests/gpu/{clocks,corpus,findings}.test.ts';

/** These are left to `npm run test:long`. */
const LONG = 'tests/gpu/**/*.long.test.ts';

const onAdapter = { globalSetup: ['tests/gpu/setup.ts'], testTimeout: 240_000, hookTimeout: 60_000 };

export default defineConfig({
  plugins: [svelte({ configFile: false })],
  test: {
    maxWorkers: 2,
    // Files share a process, so that each does not load Clang and the engine again.
    isolate: false,
    // As in the app on few cores: optimising Clang in the background takes more time than it saves.
    execArgv: ['--wasm-tiering-budget=2000000000'],
    projects: [
      { name: 'unit', include: ['tests/unit/**/*.test.ts'], testTimeout: 60_000 },
      { name: 'gpu', include: ['tests/gpu/**/*.test.ts'], exclude: [CLOCKED, LONG], ...onAdapter },
      { name: 'long', include: [LONG], ...onAdapter },
      {
        name: 'clocks',
        include: [CLOCKED],
        fileParallelism: false,
        sequence: { groupOrder: 1 },
        ...onAdapter,
      },
    ].map((test) => ({ extends: true, test })),
  },
});
