// @vitest-environment jsdom
import { describe, expect, test } from 'vitest';
import { stagesOf } from '../../../core/profile/stages';
import { accessesChart } from '../../../renderer/views/accesses/chart';
import { THEMES } from '../../../renderer/views/theme';
import { treeChart } from '../../../renderer/views/tree/chart';
import { bundlesOf } from '../../../renderer/views/tree/bundles';
import { TreeFigure } from '../../../renderer/views/tree/figure';
import { crossingOf, layOut } from '../../../renderer/views/tree/layout';
import { placeLens } from '../../../renderer/views/tree/lens';
import { labelFaults } from '../export/pictures';
import { combined, profileOf, reduction, scan, transpose, twoKernels } from '../stages/simulate';
import { drawn, PANES, sheet } from './sheet';

const FIRST = { pass: 0, block: 0 };
const stagesFor = (trace) => stagesOf(combined(trace), FIRST);

describe('the layout', () => {
  test.each([8, 256, 1024])('shows every stage of %i slots in the default pane', (slots) => {
    const stages = stagesFor(reduction(slots));
    const { lines, threadsTop } = layOut(stages, 0, 490, 320);
    expect(lines.flatMap(({ stage, role }) => (role === 'target' ? stage : []))).toEqual([...stages.keys()]);
    for (const [index, { top, height }] of lines.entries())
      expect(top + height).toBeLessThan(lines[index + 1]?.top ?? threadsTop);
  });

  test('keeps the current stage and its source in view where not all fit', () => {
    const stages = stagesFor(reduction(1024));
    for (let current = 1; current < stages.length; current++) {
      const layout = layOut(stages, current, 400, 130);
      expect(layout.lines.length).toBeLessThan(stages.length);
      expect(crossingOf(layout, stages, current)).toBeDefined();
    }
  });

  test('gives a second kernel its own ruler, and the whole pane where both do not fit', () => {
    const stages = stagesOf(twoKernels(256, 1024), FIRST);
    const both = layOut(stages, 12, 900, 600).lines;
    expect(both.filter(({ ruled }) => ruled).map(({ row }) => row.axis.length)).toEqual([256, 1024]);
    const shown = (current) => layOut(stages, current, 490, 320).lines.map(({ stage }) => stage);
    expect(shown(3)).toEqual([...stages.keys()].slice(0, 10));
    expect(shown(12)).toEqual([...stages.keys()].slice(9));
  });

  test('has a close-up only where the cells are too narrow for their values', () => {
    const lensAt = (slots) => layOut(stagesFor(reduction(slots)), 1, 490, 320).lens;
    expect(lensAt(8)).toBeUndefined();
    expect(lensAt(256)).toBeDefined();
  });

  test('a halving stage is two ribbons, and an interleaved one a line for each slot', () => {
    const bundles = (pairing) => {
      const stages = stagesFor(reduction(256, pairing));
      return bundlesOf(crossingOf(layOut(stages, 2, 490, 320), stages, 2));
    };
    expect(bundles('sequential')).toEqual([
      { from: [0, 63], to: [0, 63] },
      { from: [64, 127], to: [0, 63] },
    ]);
    const interleaved = bundles('divergent');
    expect(interleaved).toHaveLength(128);
    expect(interleaved).toContainEqual({ from: [6, 6], to: [4, 4] });
  });

  test('the close-up holds whichever of 512 additions it is aimed at', () => {
    const stage = stagesFor(reduction(1024))[1];
    for (const move of [0, 300, 511]) {
      const { source, target } = placeLens(stage, { move }, { left: 0, width: 400 }, { top: 0, height: 90 });
      expect(source.columns.cells()).toEqual(expect.arrayContaining([move, move + 512]));
      expect(target.columns.x(move)).toBeGreaterThan(0);
      expect(target.columns.x(move)).toBeLessThan(400);
    }
  });
});

describe('pointing', () => {
  const frame = { width: 600, height: 290, theme: THEMES.light };
  const stages = stagesFor(reduction(8));
  const layout = layOut(stages, 1, frame.width, frame.height);
  const [lines, threadsTop] = [layout.lines.filter(({ role }) => role === 'target'), layout.threadsTop];
  const figure = new TreeFigure(sheet(frame).root, stages, 1, frame);
  const hit = (line, cell) => figure.hit(lines[line].columns.x(cell), lines[line].top + 2);

  test('at a slot gives its sum and the thread that wrote it', () => {
    const [left, right] = [1, 5].map((cell) => stages[0].target.values[cell]);
    expect(hit(1, 1)).toMatchObject({
      stage: 1,
      at: { ...FIRST, thread: 1 },
      text: [
        `sums[1] = ${left + right}`,
        'written by thread 1 on line 7',
        'from sums[1], sums[5]',
        `${left} + ${right} = ${left + right}`,
      ],
    });
    expect(hit(1, 6).at).toBeUndefined();
  });

  test('at a block’s result gives that block', () => {
    expect(hit(4, 2)).toMatchObject({ at: { pass: 0, block: 2 }, text: ['block 2 = 20'] });
  });

  test('at a thread says whether it works', () => {
    expect(figure.hit(lines[0].columns.x(6), threadsTop + 10).text).toEqual([
      'Thread 6 is idle at this stage',
    ]);
  });
});

describe('the picture', () => {
  const PROFILES = {
    '8 slots': combined(reduction(8)),
    '256 slots': combined(reduction(256)),
    '1,024 slots': combined(reduction(1024, 'sequential', { stores: true }), 'cpu'),
    interleaved: combined(reduction(256, 'divergent')),
    'a race': combined(reduction(64, 'sequential', { barriers: false })),
    'a scan': profileOf(scan(64)),
    'a transpose': profileOf(transpose(16, 1)),
  };

  test.each(Object.keys(PROFILES))('of %s has no clipped or overlapping label', (name) => {
    const document = PROFILES[name];
    const last = stagesOf(document, FIRST).length - 1;
    const selection = { ...FIRST, thread: 5 };
    for (const pane of PANES) {
      for (const stage of [0, 1, last - 1, last])
        expect(labelFaults(drawn(treeChart, { document, stage }, pane)), `${pane}, ${stage}`).toEqual([]);
      expect(labelFaults(drawn(accessesChart, { document, selection }, pane)), `${pane}`).toEqual([]);
    }
  });

  test('of a transpose marks a row of the tile as it is written, and a column as it is read', () => {
    const marked = (stage) => {
      const svg = drawn(treeChart, { document: profileOf(transpose(32, 1)), stage }, [900, 440]);
      const corners = [
        ...svg
          .querySelector('[data-tile] path')
          .getAttribute('d')
          .matchAll(/M([\d.]+),([\d.]+)/g),
      ];
      return [1, 2].map((axis) => new Set(corners.map((corner) => corner[axis])).size);
    };
    expect(marked(0)).toEqual([32, 1]);
    expect(marked(1)).toEqual([1, 32]);
  });

  test('of a race outlines the slot raced for', () => {
    const raced = (document) =>
      drawn(treeChart, { document, stage: 1 }, [900, 440]).querySelectorAll(
        `rect[stroke="${THEMES.light.bad}"]`,
      );
    const race = {
      id: 'race',
      launch: 0,
      places: [],
      target: { variable: 'sums', index: 2, text: 'sums[2]' },
      accesses: [{ kind: 'write', block: 0, thread: 2, interval: 1 }],
    };
    expect(
      raced({ ...combined(reduction(8, 'sequential', { barriers: false })), faults: [race] }),
    ).toHaveLength(1);
    expect(raced(combined(reduction(8)))).toHaveLength(0);
  });

  test('of the elements tells chunks from a grid stride', () => {
    const caption = (chunked) =>
      accessesChart.caption({ document: combined(reduction(64, 'sequential', { chunked })) });
    expect(caption(false)).toContain('Warp 0 reads 32 adjacent elements of input on line 3: 4 sectors');
    expect(caption(true)).toContain('Warp 0 reads 32 elements of input, 64 apart on line 3: 32 sectors');
  });
});
