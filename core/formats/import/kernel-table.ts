/**
 * A row for each launch and copy: Nsight Systems' `nsys stats --report cuda_gpu_trace` and `cuda_kern_exec_trace`, and
 * nvprof's `--print-gpu-trace`, as CSV.
 */
import { located } from '../../data/located';
import { numeralReader } from '../../data/numerals';
import type { TableRow } from '../../data/rows';
import { quoted, type Table } from '../../data/table';
import { badInput } from '../../profile/errors';
import type { Profile } from '../../profile/profile';
import { LIMITS } from '../limits';
import type { Reader, ReadOptions } from '../reader';
import { GUARD } from './cells';
import { headingsOf, unitNamed } from './headers';
import { LaunchList, shapeOf, transferKind } from './launch-list';
import { ASSUMED_UNIT, TimeReader } from './times';

/** Matched against a header in lower case, with nothing but its letters. Each may end in a unit. */
const COLUMNS = {
  start: /^(kernel)?start/,
  duration: /^(kernel)?dur/,
  name: /^(kernel)?name$/,
  grid: /^(grd|grid)(x|y|z|xyz)$/,
  block: /^(blk|block)(x|y|z|xyz)$/,
  bytes: /^(bytes|size)/,
  device: /^dev(ice|id)$/,
  stream: /^(strm|stream)/,
};
type KernelColumns = Record<keyof typeof COLUMNS, number[]>;

const TRANSFER = /^\[CUDA (Unified Memory )?mem/i;
const BYTE_UNITS: Record<string, number> = {
  B: 1,
  KB: 1e3,
  MB: 1e6,
  GB: 1e9,
  KiB: 2 ** 10,
  MiB: 2 ** 20,
  GiB: 2 ** 30,
};

/** nvprof's KB is 1,024 bytes, and Nsight Systems' is 1,000. */
function bytesIn(unit: string, isNvprof: boolean): number | undefined {
  return BYTE_UNITS[isNvprof ? unit.replace(/^([KMG])B$/, '$1iB') : unit];
}

function columnsOf({ cells }: TableRow): KernelColumns {
  const plain = cells.map((cell) => cell.toLowerCase().replace(/[^a-z]/g, ''));
  const entries = Object.entries(COLUMNS).map(([role, pattern]) => [
    role,
    [...plain.keys()]
      .filter((at) => pattern.test(plain[at]!))
      .sort((a, b) => plain[a]!.localeCompare(plain[b]!)),
  ]);
  return Object.fromEntries(entries) as KernelColumns;
}

/** A table of blocks may give its launch's shape too, but it also tells its blocks or multiprocessors apart. */
function isKernelHeader(row: TableRow): boolean {
  const { start, duration, name, grid, stream } = columnsOf(row);
  if (
    [start, duration, [...grid, ...stream], row.cells.includes('GrdX') ? grid : name].some(
      ({ length }) => length === 0,
    )
  )
    return false;
  return !headingsOf(row.cells).some(({ role }) => role === 'block' || role === 'sm');
}

function read(table: Table, { name: title, unit: chosen }: ReadOptions): Profile {
  const header = table.sample.find(isKernelHeader)!;
  const at = columnsOf(header);
  if (at.name.length === 0)
    throw badInput(`The header on line ${header.line} has no column of the kernels' names.`);
  const [start, duration, name] = [at.start[0]!, at.duration[0]!, at.name[0]!];
  // nvprof writes its units in a row of their own.
  const next = table.sample[table.sample.indexOf(header) + 1];
  const units = next && unitNamed(next.cells[start] ?? '') ? next : undefined;
  const unitOf = (column: number): string =>
    units?.cells[column] ?? /\((.*)\)/.exec(header.cells[column]!)?.[1] ?? '';
  const [startUnit, durationUnit] = [start, duration].map((column) => chosen ?? unitNamed(unitOf(column)));
  const times = new TimeReader(startUnit ?? durationUnit ?? 'ns');
  const durationScale = new TimeReader(durationUnit ?? times.fileUnit).scale / times.scale;
  const byteScale = at.bytes[0] === undefined ? undefined : bytesIn(unitOf(at.bytes[0]), units !== undefined);

  const list = new LaunchList(times);
  const devices = new Set<string>();
  const readNumeral = numeralReader(table, header.line);
  let line = (units ?? header).line;
  const add = ({ cells }: TableRow): void => {
    const numeral = (column: number): string => {
      const text = readNumeral(cells[column] ?? '');
      if (text !== undefined && Number.isFinite(Number(text))) return text;
      throw badInput(`Its ${quoted(header.cells[column]!)} is ${quoted(cells[column] ?? '')}, not a number.`);
    };
    // One report has all three sides in one cell.
    const sides = (columns: number[]): number[] =>
      columns.flatMap((column) =>
        (columns.length > 1 ? [cells[column] ?? ''] : (cells[column] ?? '').split(/\s+/)).map((side) =>
          Number(readNumeral(side)),
        ),
      );
    if (cells.length > header.cells.length)
      throw badInput('It has more cells than the header. Check its separators.');
    const [began, lasted] = [numeral(start), Number(numeral(duration)) * durationScale];
    const kernel = cells[name]?.replace(GUARD, '');
    if (!kernel) throw badInput('Its name is missing. Is the file cut short?');
    if (TRANSFER.test(kernel)) {
      const bytes =
        byteScale && cells[at.bytes[0]!] ? Math.round(Number(numeral(at.bytes[0]!)) * byteScale) : NaN;
      // Sizes are rounded, so one that reads 0 is only known to be small.
      const known = Number.isSafeInteger(bytes) && bytes > 0;
      return list.add({ kind: transferKind(kernel), bytes: known ? bytes : undefined }, began, lasted);
    }
    devices.add(cells[at.device[0] ?? -1] ?? '');
    const [blocks, threads] = [shapeOf(sides(at.grid)), shapeOf(sides(at.block), LIMITS.threads)];
    list.add({ kind: 'launch', kernel, blocks, threads }, began, lasted);
  };
  located(
    () => `line ${line}`,
    () =>
      table.forEachRow(
        line,
        (row) => ((line = row.line), row.cells[start] !== header.cells[start] && add(row)),
      ),
  );
  if (!list.hasLaunches) throw badInput('It has a header, but no launches.');
  // A name ends in the device's number, and a bare number is no name.
  const names = [...devices].map((device) => device.replace(/\s*\(\d+\)$|^\d+$/, ''));
  return list.toProfile(title, names, (startUnit ?? durationUnit) ? [] : [ASSUMED_UNIT]);
}

export const kernelTable: Reader<Table> = { detect: ({ sample }) => sample.some(isKernelHeader), read };
