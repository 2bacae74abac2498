/**
 * A program's data in a `.gridfold` file. The blobs follow the gzipped JSON, each once and as it is, so that none need
 * ever be in memory. A field of the gzip header says where they begin.
 *
 *     1f 8b 08 04 …   08 00   'G' 'F' 04 00   LENGTH   deflated JSON, checksum   blob   blob …
 *     └─────────────────── LENGTH bytes, a little-endian u32 ──────────────────┘
 */
import { cached } from '../../profile/analysis/cached';
import { badInput } from '../../profile/errors';
import type { Profile } from '../../profile/profile';
import { listed } from '../../profile/survey';
import { isProfile, type GridfoldDocument } from '../../profile/study';
import { hashBlob } from '../../program/blobs';
import type { BlobHash, Command, Contents, Program } from '../../program/program';
import { insist } from '../validation';
import { checkStoredProgram } from './program-consistency';

const FIXED_HEADER_BYTES = 10;
const FLAGS_AT = 3;
const HAS_EXTRA_FIELD = 4;
const FIELD_START = [8, 0, 0x47, 0x46, 4, 0];
const HEADER_BYTES = FIXED_HEADER_BYTES + FIELD_START.length + 4;
/** Shorter data stays in the JSON. */
const LEAST_BLOB_BYTES = 1024;

/** A blob that was verified as its file opened is not read again to be saved. */
const hashOnce = cached(hashBlob);

/** The file: gzip with no optional header fields, and then the blobs. */
export function joinBlobs(gzip: Uint8Array<ArrayBuffer>, blobs: Blob[]): Blob {
  if (blobs.length === 0) return new Blob([gzip]);
  const header = new Uint8Array(HEADER_BYTES);
  header.set([...gzip.subarray(0, FIXED_HEADER_BYTES), ...FIELD_START]);
  header[FLAGS_AT] = HAS_EXTRA_FIELD;
  const body = gzip.subarray(FIXED_HEADER_BYTES);
  new DataView(header.buffer).setUint32(HEADER_BYTES - 4, HEADER_BYTES + body.length, true);
  return new Blob([header, body, ...blobs]);
}

/** Where a file's blobs begin. For any other file, that is its end. */
export async function startOfBlobs(file: Blob): Promise<number> {
  const header = new Uint8Array(await file.slice(0, HEADER_BYTES).arrayBuffer());
  const marked =
    header.length === HEADER_BYTES &&
    header[FLAGS_AT] === HAS_EXTRA_FIELD &&
    FIELD_START.every((byte, at) => header[FIXED_HEADER_BYTES + at] === byte);
  return marked ? new DataView(header.buffer).getUint32(HEADER_BYTES - 4, true) : file.size;
}

function mapContents(program: Program, map: (contents: Contents) => Contents): Program {
  const holder = <Part extends object>(part: Part): Part =>
    'contents' in part && part.contents ? { ...part, contents: map(part.contents as Contents) } : part;
  const command = (part: Command): Command =>
    part.kind === 'launch' && part.expected ? { ...part, expected: part.expected.map(holder) } : holder(part);
  return { ...program, resources: program.resources.map(holder), commands: program.commands.map(command) };
}

function mapPrograms(document: GridfoldDocument, map: (program: Program) => Program): GridfoldDocument {
  const mapped = (profile: Profile): Profile => {
    const { survey } = profile;
    if (!survey?.program) return profile;
    const output = survey.output?.files && { ...survey.output, files: listed(survey.output.files) };
    return { ...profile, survey: { ...survey, ...(output && { output }), program: map(survey.program) } };
  };
  if (isProfile(document)) return mapped(document);
  const points = document.points.map((point) =>
    point.profile ? { ...point, profile: mapped(point.profile) } : point,
  );
  return { ...document, points };
}

type Data = Blob | Uint8Array<ArrayBuffer>;

function dataOf({ blobs }: Program, contents: Contents): Data | undefined {
  if (contents.kind === 'blob') return blobs[contents.hash];
  return contents.kind === 'bytes' && contents.bytes.length >= LEAST_BLOB_BYTES ? contents.bytes : undefined;
}

/** Takes the data out of a document's programs. It is hashed afresh, so that equal data is one blob whatever its keys. */
export async function detachBlobs(
  document: GridfoldDocument,
): Promise<{ document: GridfoldDocument; blobs: Map<BlobHash, Blob> }> {
  const found = new Set<Data | undefined>();
  mapPrograms(document, (program) =>
    mapContents(program, (contents) => (found.add(dataOf(program, contents)), contents)),
  );
  const hashes = new Map<Data | undefined, BlobHash>();
  const blobs = new Map<BlobHash, Blob>();
  for (const data of found) {
    if (!data) continue;
    const blob = data instanceof Blob ? data : new Blob([data]);
    hashes.set(data, await hashOnce(blob));
    blobs.set(hashes.get(data)!, blob);
  }
  const detached = mapPrograms(document, (program) => ({
    ...mapContents(program, (contents) => {
      const hash = hashes.get(dataOf(program, contents));
      return hash ? { kind: 'blob', hash } : contents;
    }),
    blobs: {},
    // A probed form is lowered afresh from the program's device code, whenever the program runs again.
    modules: program.modules.map((module) => ({ ...module, probed: undefined })),
  }));
  return { document: detached, blobs };
}

/** Gives each program its blobs, as slices of what follows the JSON, and checks the program. */
export function attachBlobs(
  document: GridfoldDocument,
  entries: { hash: BlobHash; size: number }[],
  data: Blob,
): GridfoldDocument {
  let end = 0;
  const slices = new Map(entries.map(({ hash, size }) => [hash, data.slice(end, (end += size))]));
  if (end > data.size)
    throw badInput("It is cut short: its program's data ends part-way. Copy or save it again.");
  insist(end === data.size && slices.size === entries.length, 'its data differs from its list of blobs');
  return mapPrograms(document, (program) => {
    const blobs: Program['blobs'] = {};
    mapContents(program, (contents) => {
      if (contents.kind !== 'blob') return contents;
      insist(slices.has(contents.hash), 'a program names data that the file lacks');
      blobs[contents.hash] = slices.get(contents.hash)!;
      return contents;
    });
    const attached = { ...program, blobs };
    checkStoredProgram(attached);
    return attached;
  });
}

/** Reads every blob once, a piece at a time. */
export async function verifyBlobs(document: GridfoldDocument): Promise<void> {
  const blobs: Program['blobs'] = {};
  mapPrograms(document, (program) => (Object.assign(blobs, program.blobs), program));
  for (const [hash, blob] of Object.entries(blobs)) {
    insist((await hashOnce(blob)) === hash, "its program's data does not match its hash");
  }
}
