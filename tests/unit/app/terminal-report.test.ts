import { expect, test } from 'vitest';
import { TerminalReport } from '../../../renderer/cli/page';
import { profileOutcome } from '../../../renderer/cli/report/profile';

test('--print lists a saved profile’s texture, though its run did not', () => {
  const textures = ['before', 'after'].map((name) => ({ name, format: 'r32float', size: [4, 2, 1] }));
  const profile = { kind: 'profile', title: 'Blur', origin: 'run', passes: [], traces: [], notes: [] };
  const page = new TerminalReport({ columns: 100, colour: false });
  profileOutcome({ ...profile, textures }, { print: ['after'] }).write(page);
  expect(page.toString().match(/^\w+: r32float$/gm)).toEqual(['after: r32float']);
});
