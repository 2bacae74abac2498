/** The standard streams, and a progress bar that gives way to whatever is printed. */
import type { CommandLineJob } from '../../preload/contract';

const BAR_CELLS = 24;
const DEFAULT_COLUMNS = 100;
const ERASE_LINE = '\r\x1b[K';
const STREAMS = ['stdout', 'stderr'] as const;

type StreamName = (typeof STREAMS)[number];
type Streams = Record<StreamName, { isTTY?: boolean; columns?: number }>;

/** If scripts/relay.js started this process, the relay does the printing, and this describes the relay's streams. */
const relayed = process.connected ? process.env.GRIDFOLD_STREAMS : undefined;
delete process.env.GRIDFOLD_STREAMS;
const streams: Streams = relayed ? JSON.parse(relayed) : process;

const interactive = streams.stderr.isTTY && process.env.TERM !== 'dumb';
let barIsShown = false;
/** A program may print part of a line, which the bar would erase. */
let lineIsOpen = false;

// A reader such as `head` may close the pipe before the report ends.
for (const stream of STREAMS) process[stream].on('error', () => undefined);

function write(stream: StreamName, text: string): Promise<unknown> {
  return new Promise((done) =>
    relayed ? process.send!({ stream, text }, done) : process[stream].write(text, done),
  );
}

export function describeTerminal(): CommandLineJob['terminal'] {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const colour = FORCE_COLOR
    ? FORCE_COLOR !== '0'
    : Boolean(streams.stdout.isTTY) && !NO_COLOR && TERM !== 'dumb';
  return { columns: streams.stdout.columns || DEFAULT_COLUMNS, colour };
}

function eraseBar(): void {
  if (barIsShown) void write('stderr', ERASE_LINE);
  barIsShown = false;
}

export function showProgress(label: string, fraction: number): void {
  if (!interactive || lineIsOpen) return;
  const bar = '█'.repeat(Math.min(1, Math.max(0, fraction)) * BAR_CELLS).padEnd(BAR_CELLS, '░');
  void write(
    'stderr',
    ERASE_LINE + `${bar} ${label}`.slice(0, (streams.stderr.columns || DEFAULT_COLUMNS) - 1),
  );
  barIsShown = true;
}

export function print(stream: StreamName, text: string): void {
  eraseBar();
  if (text && streams[stream].isTTY) lineIsOpen = !text.endsWith('\n');
  void write(stream, text);
}

/** Waits until everything printed has been handed over, which for a pipe can be later. */
export async function flush(): Promise<void> {
  eraseBar();
  await Promise.all(STREAMS.map((stream) => write(stream, '')));
}
