import { badInput } from '../profile/errors';
import { volume, type Dim3 } from '../profile/launch';
import { bytesPerSecond, flopsPerSecond, type Profile } from '../profile/profile';
import { isProfile, type GridfoldDocument, type Study, type StudyPoint } from '../profile/study';
import { launchesOf, type Survey, type SurveyedLaunch } from '../profile/survey';

type Cell = string | number | boolean | undefined;
type Columns<Row> = Record<string, ((row: Row) => Cell) | undefined>;

/** Text that starts like a formula gains an apostrophe, so that a spreadsheet shows it and does not run it. */
function writeCell(cell: Cell): string {
  if (typeof cell !== 'string') return cell === undefined ? '' : String(cell);
  const inert = /^['"=+\-@\s]/.test(cell) && !/^-\d+(\.\d+)?$/.test(cell) ? `'${cell}` : cell;
  // A spreadsheet may split at semicolons or tabs as well, which would put a formula at the start of a cell.
  const whole = inert.replace(/([;\t\r\n]["\s]*)([=+\-@])/g, "$1'$2");
  return /[",;\t\r\n]/.test(whole) ? `"${whole.replaceAll('"', '""')}"` : whole;
}

function writeTable<Row>(rows: Iterable<Row>, columns: Columns<Row>): string {
  const present = Object.entries(columns).filter(
    (column): column is [string, (row: Row) => Cell] => !!column[1],
  );
  const lines = [present.map(([name]) => writeCell(name)).join(',')];
  for (const row of rows) lines.push(present.map(([, cellOf]) => writeCell(cellOf(row))).join(','));
  return `${lines.join('\n')}\n`;
}

/** The columns that `import/kernel-table.ts` reads. */
function launchTable(survey: Survey): string {
  const sides = (prefix: string, field: 'blocks' | 'threads'): Columns<SurveyedLaunch> =>
    Object.fromEntries(
      [...'XYZ'].map((axis, at) => [prefix + axis, (row: SurveyedLaunch) => row[field]?.[at]]),
    );
  return writeTable<SurveyedLaunch>(launchesOf(survey), {
    'Start (ns)': ({ startNs }) => startNs,
    'Duration (ns)': ({ ns }) => ns,
    ...sides('Grd', 'blocks'),
    ...sides('Blk', 'threads'),
    Name: ({ kernel }) => kernel,
  });
}

function blockTable({ timeline, passes, origin, survey }: Profile): string {
  if (!timeline && survey && origin === 'import') return launchTable(survey);
  if (!timeline)
    throw badInput('This profile has no block times to write. Run it again with its blocks clocked.');
  const { block, start, end, pass, sm, unit, clock, resolution, joined, runs, assumedBlocks, agreement } =
    timeline;
  /** Columns for a launch's sides, as far as any pass needs them. */
  const sides = (prefix: string, sizes: (Dim3 | undefined)[]): Columns<number> => {
    const flat = sizes.every((size) => !size || volume(size) === size[0]);
    const axes = sizes.some(Boolean) ? [...(flat ? 'x' : 'xyz')] : [];
    return Object.fromEntries(
      axes.map((axis, at) => [`${prefix}_${axis}`, (bar: number) => sizes[pass[bar]!]?.[at]]),
    );
  };
  return writeTable(block.keys(), {
    block: (bar) => block[bar],
    start: (bar) => start[bar],
    end: (bar) => end[bar],
    unit: () => unit,
    duration: (bar) => end[bar]! - start[bar]!,
    sm: sm && ((bar) => sm[bar]),
    pass: (bar) => pass[bar],
    kernel: (bar) => passes[pass[bar]!]!.name,
    ...sides(
      'grid',
      passes.map(({ blocks }) => blocks),
    ),
    ...sides(
      'threads',
      passes.map(({ threads }) => threads),
    ),
    clock: () => clock,
    resolution: resolution ? () => resolution : undefined,
    joined: joined ? () => true : undefined,
    stamping_runs: runs ? () => runs : undefined,
    assumed_blocks: assumedBlocks ? () => true : undefined,
    disagreement: agreement?.agrees === false ? () => agreement.ratio : undefined,
  });
}

function pointTable({ axes, points }: Study): string {
  const launch =
    (sizeOf: (profile: Profile) => Dim3 | undefined) =>
    ({ profile }: StudyPoint): Cell => {
      const size = profile && sizeOf(profile);
      return size && volume(size);
    };
  return writeTable<StudyPoint>(points, {
    variant: ({ profile }) => profile?.parameters?.variant,
    n: ({ profile }) => profile?.parameters?.n,
    blocks: launch(({ passes }) => passes[0]?.blocks),
    threads: launch(({ passes }) => passes[0]?.threads),
    ...Object.fromEntries(axes.map(({ name }, axis) => [name, ({ at }: StudyPoint) => at[axis]])),
    ok: ({ profile }) => profile?.check?.ok,
    result: ({ profile }) => profile?.check?.result,
    error: ({ profile }) => profile?.check?.error,
    cpu_f32_error: points.some((point) => 'cpuF32Error' in point)
      ? ({ cpuF32Error }) => cpuF32Error
      : undefined,
    kernel_ns: ({ profile }) => profile?.timing?.kernelNs.median,
    noise: ({ profile }) => profile?.timing?.kernelNs.noise,
    samples: ({ profile }) => profile?.timing?.kernelNs.samples,
    upload_ns: ({ profile }) => profile?.timing?.uploadNs,
    readback_ns: ({ profile }) => profile?.timing?.readbackNs,
    cpu_ns: ({ profile }) => profile?.timing?.cpuNs,
    bytes_per_second: ({ profile }) => profile?.timing && bytesPerSecond(profile.timing),
    timer: ({ profile }) => profile?.timing?.timer,
    cache: ({ profile }) => profile?.timing?.cache,
    device: ({ profile }) => profile?.device?.name,
    refusal: ({ refusal }) => refusal,
    flops_per_second: points.some(({ profile }) => profile && flopsPerSecond(profile))
      ? ({ profile }) => profile && flopsPerSecond(profile)
      : undefined,
  });
}

/** A row for each block of a profile, or for each point of a study. */
export function writeCsv(document: GridfoldDocument): string {
  return isProfile(document) ? blockTable(document) : pointTable(document);
}
