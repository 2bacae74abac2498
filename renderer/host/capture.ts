/** Captures a web page's compute work as a program. The page is opened in a process of its own. */
import type { CaptureStatus, RecordingLimits } from '../../preload/capture';
import { badInput, Failure, messageOf } from '../../core/profile/errors';
import type { Profile } from '../../core/profile/profile';
import type { Program } from '../../core/program/program';
import { surveyOf } from '../../core/wgsl/program-survey';
import { readBlob } from './files';

interface CaptureOptions {
  /** A web address, or on the command line its operand as typed; or a file from `openFile('page')`. */
  page: { address: string } | { fileId: string };
  /** Records from the page's load on. Without it, the page opens and waits for `record`. */
  record?: RecordingLimits;
  onStatus?(status: CaptureStatus): void;
}

interface CapturedProgram {
  title: string;
  /** Its notes say what was cut or left out, and why. */
  program: Program;
}

export interface PageCapture {
  /** Starts the one recording. With `reload` the page starts again, so that its set-up is recorded too. */
  record(limits: RecordingLimits, reload: boolean): Promise<void>;
  /** Ends the recording, and keeps it. */
  stop(): void;
  cancel(): void;
  /**
   * Settles once the page is closed: at a limit, on `stop`, or when the user closes it or it crashes. Rejects with a
   * `Failure` where no launch was recorded.
   */
  result: Promise<CapturedProgram>;
}

/** A capture may be hard to make again, so one that was not replayed can still be shown and saved. */
export function unreplayedProfile({ title, program }: CapturedProgram): Profile {
  const [survey, notes] = [surveyOf(program), program.notes ?? []];
  return { kind: 'profile', title, origin: 'run', survey, passes: [], traces: [], notes };
}

export function capturePage({ page, record, onStatus }: CaptureOptions): PageCapture {
  const { gridfold } = window;
  const cancelling = new AbortController();
  const { signal } = cancelling;

  const capture = async (): Promise<CapturedProgram> => {
    const unsubscribe = gridfold.on('capture', (status) => signal.aborted || onStatus?.(status));
    try {
      const reply = await gridfold
        .capturePage({ page, record })
        .catch((error) => Promise.reject(badInput(messageOf(error))));
      signal.throwIfAborted();
      if ('failure' in reply) throw new Failure(reply.kind, reply.failure);
      const { title, program, extents, data } = reply;
      const whole = await readBlob({ name: 'the captured data', ...data }, signal);
      const blobs = Object.entries(extents).map(([hash, [start, end]]) => [hash, whole.slice(start, end)]);
      return { title, program: { ...program, blobs: Object.fromEntries(blobs) } };
    } finally {
      unsubscribe();
      // After a cancel, the open capture may already be another.
      if (!signal.aborted) await gridfold.closeCapture();
    }
  };

  return {
    record: (limits, reload) => gridfold.recordPage({ limits, reload }),
    stop: () => void gridfold.stopCapture(),
    cancel() {
      cancelling.abort(new Failure('cancelled', 'The capture was cancelled.'));
      void gridfold.closeCapture();
    },
    result: capture(),
  };
}
