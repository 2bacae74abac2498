import { expect, test } from 'vitest';
import {
  commentFor,
  completeRequest,
  helpText,
  optionsInComments,
  parseCommandLine,
  runRequestOf,
  studyRequestOf,
} from '../../../core/options';
import { OPTIONS } from '../../../core/options/table';
import { runParametersSchema } from '../../../core/profile/request-schema';

const parse = (text) => parseCommandLine(text.split(' ').filter(Boolean));
const files = (texts) => (path) => new TextEncoder().encode(texts[path] ?? '1');

test('a built-in run', () => {
  const line = parse(
    'run sum-of-squares --variant=example-16 --n 2^20 --values -3,1 --stages 1:3 --json -o a.svg -o b.trace.json --deadline 2 --device software --restrict no-subgroups,default-limits',
  );
  expect(line).toMatchObject({
    command: 'run',
    paths: [],
    json: true,
    outputs: ['a.svg', 'b.trace.json'],
    deadlineMs: 2000,
    device: 'fallback',
    restrictions: ['no-subgroups', 'default-limits'],
  });
  expect(runRequestOf(line, files({}))).toStrictEqual({
    target: {
      kind: 'workload',
      workload: 'sum-of-squares',
      variant: 'example-16',
      n: 2 ** 20,
      data: { kind: 'values', values: [-3, 1] },
    },
    measure: { stages: { pass: 1, block: 3 } },
  });
});

test("the command line wins over a kernel's comments, name by name", () => {
  const line = parse('run dir/k.wgsl --buffer a=@data/in.csv --column x --set WG=128 --print b');
  expect(line.paths).toEqual(['dir/k.wgsl', 'data/in.csv']);
  const code = `// gridfold: --n 100 --blocks 'ceil(n / WG)' --buffer a=n:iota\r\n  // gridfold: --buffer b=n --set WG=64 --set params.n=n\n/* /* */\n// gridfold: --nonsense\n*/`;
  const request = runRequestOf(line, files({ 'dir/k.wgsl': code }));
  expect(completeRequest(request)).toEqual(request);
  expect(runParametersSchema.parse(request.target)).toEqual({
    source: { name: 'k.wgsl', code },
    n: 100,
    kernel: {
      blocks: 'ceil(n / WG)',
      buffers: [
        { name: 'a', file: { name: 'in.csv', column: 'x' } },
        { name: 'b', count: 'n', fill: 'zeros' },
      ],
      set: [
        { name: 'WG', value: '128' },
        { name: 'params.n', value: 'n' },
      ],
      print: ['b'],
    },
  });
});

test('a comment cannot choose a file, an output or --force', () => {
  const source = { name: 'k.wgsl', code: '// gridfold: --buffer a=@secret.csv' };
  expect(() => completeRequest({ target: { kind: 'wgsl', source }, measure: {} })).toThrow(
    /only files that you choose/,
  );
  expect(() => optionsInComments('\n// gridfold: -o a.svg')).toThrow(/line 2: -o does not apply/);
  expect(() => optionsInComments('// gridfold: --force')).toThrow(/does not apply/);
  expect(() => optionsInComments("// gridfold: --blocks 'n")).toThrow(/quote/);
});

test.each([
  ['sweep pi --n 1e3,2^20 --threads 64 --variant a,b', { n: [1000, 2 ** 20], variant: ['a', 'b'] }],
  ['sweep pi --n 1e3', { n: [1000] }],
  ['sweep k.wgsl --blocks min(n,4),8x8,16', { blocks: ['min(n,4)', '8x8', 16], 'set:WG': [64, 128] }],
  ['sweep k.wgsl --set WG=1,2', { 'set:WG': [1, 2] }],
  ['ladder --n 2^20', {}],
  ['tune pi --threads 64', { threads: [64] }],
  ['precision --n 10,100', { n: [10, 100] }],
])('the axes of %s', (text, axes) => {
  const study = studyRequestOf(parse(text), files({ 'k.wgsl': '// gridfold: --set WG=64,128' }));
  expect(Object.fromEntries(study.axes.map(({ name, values }) => [name, values]))).toEqual(axes);
});

test('the window, show and compare', () => {
  expect(parse('')).toMatchObject({ command: 'window', paths: [] });
  expect(parse('a.gridfold')).toMatchObject({ command: 'window', paths: ['a.gridfold'] });
  expect(parse('show --unit µs -- -a.csv')).toMatchObject({ unit: 'us', paths: ['-a.csv'] });
  expect(parse('compare a a --fail-above 5%')).toMatchObject({ paths: ['a', 'a'], failAbove: 5 });
  expect(parse('run --help')).toMatchObject({ command: 'help', topic: 'run' });
  expect(parse('--version').command).toBe('version');
});

test.each([
  ['rnu pi', /Did you mean run/],
  ['run', /WORKLOAD\|FILE is missing/],
  ['list more', /"more" was not expected/],
  ['run pi --thread 4', /Did you mean --threads/],
  ['run pi --n', /needs a value/],
  ['run pi --n --json', /needs a value/],
  ['run pi --n 0', /--n: 0 is too small/],
  ['run pi --n 1 --n 2', /twice/],
  ['run pi --n 1,2', /gridfold sweep/],
  ['run pi --json=yes', /takes no value/],
  ['run pi --unit ns', /does not apply to run/],
  ['show a.csv --n 4', /does not apply to show/],
  ['run pi --buffer a=1', /your own kernel/],
  ['run k.wgsl --variant tuned', /built-in workloads/],
  ['run k.wgsl --buffer a=4:noise', /not one of zeros/],
  ['run k.wgsl --buffer a=1 --buffer a=2', /names a twice/],
  ['run k.wgsl --expect a=b.csv', /NAME=@FILE/],
  ['run k.wgsl --pass a:1 --blocks 2', /Keep one/],
  ['run pi --column x', /none is given/],
  ['run pi --data glibc --values 1', /Keep one/],
  ['run pi -o a.jpg', /names no format/],
  ['run pi --size 10x10', /not a size/],
  ['run pi --timing-only --stages 0', /--timing-only/],
  ['run pi --size 300x300', /480 to 4,000/],
  ['sweep pi --n 1,024', /1,024 cannot be one number.*1024/],
  ['run pi --values 3,1,000', /1,000 cannot be one number/],
  ['run p.cu 5', /after --/],
  ['run p.cu --variant tuned', /-D/],
  ['run p.cu -D 5', /NAME=VALUE/],
  ['run p.cu --launch -1', /not a launch/],
  ['run pi -- 5', /not expected/],
  ['run pi -DN', /CUDA programs/],
  ['sweep p.gridfold', /saved program/],
  ['run a.gridfold --n 5', /replays as it was/],
  ['run page.html', /gridfold capture/],
  ['run k.wgsl --buffer a=4:random(2,2)', /holds no value/],
  ['compare a.csv b.csv --rerun', /cannot be run/],
  ['compare a.gridfold b.gridfold --device software', /--rerun/],
  ['tune k.wgsl', /built-in workload/],
])('%s is refused', (text, message) => {
  expect(() => parse(text)).toThrow(expect.objectContaining({ kind: 'input' }));
  expect(() => parse(text)).toThrow(message);
});

test("the help names every option, and a command's help only its own", () => {
  for (const { flag } of OPTIONS) expect(helpText()).toContain(`  ${flag}`);
  expect(helpText('compare')).toContain('--fail-above');
  expect(helpText('compare')).not.toContain('--samples');
});

test("a CUDA program takes nvcc's spellings, and its own arguments after --", () => {
  const line = parse(
    'run -Iinc -I ../common -DN=4 -D FAST -D=A=1,B dir/p.cu --rand msvc --launch 2 -- --help -o 3',
  );
  expect(line).toMatchObject({ paths: ['dir/p.cu'], includes: ['inc', '../common'], outputs: [] });
  expect(runRequestOf(line, files({}))).toStrictEqual({
    measure: { launch: 2 },
    target: {
      kind: 'cuda',
      source: { name: 'p.cu', code: '1' },
      cuda: { defines: ['N=4', 'FAST', 'A=1', 'B'], args: ['--help', '-o', '3'], rand: 'msvc' },
    },
  });
});

test("a CUDA file's comments give way to the command line, and name no path", () => {
  const code = `puts("/*"); // gridfold: -D N=1 -DM=2 -- 'a b' c\n/* /* don't */\n// gridfold: --rand msvc --launch fold\n/*\n// gridfold: --nonsense\n*/`;
  const request = runRequestOf(parse('check p.cu -DN=8'), files({ 'p.cu': code }));
  expect(request).toMatchObject({
    measure: { launch: 'fold' },
    target: { cuda: { defines: ['N=8', 'M=2'], args: ['a b', 'c'], rand: 'msvc' } },
  });
  expect(completeRequest(request)).toEqual(request);
  for (const comment of ['-I /etc', '-I..', '-o a.svg', '--source a.wgsl', '--data a.csv'])
    expect(() => optionsInComments(`// gridfold: ${comment}`, 'cuda')).toThrow(/line 1/);
});

test("a saved copy of a workload's shader runs as that workload", () => {
  const data = { kind: 'values', values: [3, -1] };
  const parameters = { workload: 'sum-of-squares', variant: 'example-16', blocks: 1, threads: 8, data };
  const request = runRequestOf(parse('run k.wgsl --blocks 2'), files({ 'k.wgsl': commentFor(parameters) }));
  expect(request.target).toMatchObject({
    ...parameters,
    kind: 'workload',
    blocks: 2,
    source: { name: 'k.wgsl' },
  });
});

test('a comment keeps the quotes in a file’s name and its column', () => {
  const data = { kind: 'file', file: { name: `it's 5".csv`, column: 'size "in"' } };
  expect(optionsInComments(commentFor({ workload: 'sum-of-squares', data })).data).toEqual(data);
});

test('comments may come in any order, and a failure is put at its own line', () => {
  const lines = ['--column x', '--buffer a=@f.csv'].map((words) => `// gridfold: ${words}`);
  expect(optionsInComments(lines.join('\n'))).toEqual(optionsInComments(lines.toReversed().join('\n')));
  expect(() => optionsInComments([...lines, '// gridfold: --sett', ...lines].join('\n'))).toThrow(
    /line 3: .*--sett/,
  );
});

test('textures, ranges, captures and saved programs', () => {
  const { launch, paths } = parse(
    'run k.wgsl --texture a=8x8x2 --texture b=@b.png --buffer c=9:random(-1,2.5)',
  );
  expect(paths).toEqual(['k.wgsl', 'b.png']);
  expect(launch.parameters.kernel).toMatchObject({
    textures: [
      { name: 'a', size: '8x8x2' },
      { name: 'b', file: { name: 'b.png' } },
    ],
    buffers: [{ fill: 'random', range: [-1, 2.5] }],
  });
  expect(parse('capture http://localhost:5173 --launches 5 --seconds 1.5')).toMatchObject({
    paths: [],
    capture: { target: 'http://localhost:5173', launches: 5, seconds: 1.5 },
  });
  expect(parse('check a.gridfold').launch.programPath).toBe('a.gridfold');
  expect(parse('compare a.gridfold b.gridfold').launch).toBeUndefined();
  expect(parse('compare a.cu b.wgsl').rival.sourcePath).toBe('b.wgsl');
});
