import { expect, test } from 'vitest';
import { optionsInComments, parseCommandLine } from '../../../core/options';

const parse = (line: string) => parseCommandLine(line.split(' '));

test("several sources make one program, and what follows -- is the program's", () => {
  const line = parse('run main.cpp scan.cu util.c -I include --output-dir out -- data.txt other.cu');
  expect(line).toMatchObject({
    units: ['scan.cu', 'util.c'],
    paths: ['main.cpp', 'scan.cu', 'util.c'],
    outputDir: 'out',
    launch: { sourcePath: 'main.cpp', parameters: { cuda: { args: ['data.txt', 'other.cu'] } } },
  });
  expect(() => parse('run a.cu b.cu data.txt')).toThrow('"data.txt" was not expected');
  expect(() => parse('run a.wgsl b.cu')).toThrow('"b.cu" was not expected');
  expect(() => parse('compare a.cu b.cu c.cu')).toThrow('Usage: gridfold compare OLD NEW');
});

test('a list of values in -D is swept, and other commas mean what they do for nvcc', () => {
  expect(parse('sweep a.cu -D TILE=8,16,32 -DT=float,double -D X=1.0,2.0 -D A=1,B=2').launch).toMatchObject({
    lists: [
      { name: 'define:TILE', values: [8, 16, 32] },
      { name: 'define:T', values: ['float', 'double'] },
      { name: 'define:X', values: ['1.0', '2.0'] },
    ],
    parameters: { cuda: { defines: ['TILE=8', 'T=float', 'X=1.0', 'A=1', 'B=2'] } },
  });
  expect(parse('run a.cu -D A=1,FAST -D V={1,2}').launch.parameters.cuda.defines).toEqual([
    'A=1',
    'FAST',
    'V={1,2}',
  ]);
  expect(() => parse('run a.cu -D TILE=8,16')).toThrow('-D TILE takes one value in run');
});

test('only the command line can ask for nvcc, or name a folder', () => {
  expect(parse('run a.cu --native').launch.parameters.native).toBe(true);
  expect(() => optionsInComments('// gridfold: --native', 'cuda')).toThrow('may not ask for --native');
  expect(() => optionsInComments('// gridfold: --output-dir x', 'cuda')).toThrow('does not apply');
});
