/** The `.gridfold` file: one JSON object, gzipped, and then its programs' data. docs/file-formats.md describes it. */
import { toBase64 } from '@exodus/bytes/base64.js';
import { gzip } from 'pako';
import { z } from 'zod';
import { located } from '../../data/located';
import { badInput } from '../../profile/errors';
import { formatBytes } from '../../profile/format';
import type { Note } from '../../profile/profile';
import { runParametersSchema } from '../../profile/request-schema';
import type { GridfoldDocument } from '../../profile/study';
import type { BlobHash } from '../../program/program';
import { checkJsonLimits, isRecord, type JsonDocument } from '../json-document';
import { LIMITS } from '../limits';
import type { Reader, ReadOptions } from '../reader';
import { parseWith } from '../validation';
import { attachBlobs, detachBlobs, joinBlobs } from './blobs';
import { checkProfile, checkStudy } from './consistency';
import { bySite } from './log-order';
import { asDifferences, storable } from './numbers';
import { hashSchema } from './program-schema';
import { documentSchemas } from './schema';

const FORMAT = 'gridfold';
/** Raise it when an older reader would misread a file, and keep a fixture of each version. New optional fields need no rise. */
const VERSION = 3;

const blobList = z.object({
  blobs: z.array(z.object({ hash: hashSchema, size: z.int().min(0) })).default([]),
});

/** Not a refusal, since one unit is given for both files when a saved profile is compared with a trace. */
const UNIT_IGNORED: Note = {
  id: 'unit-ignored',
  level: 'warning',
  message: 'A saved profile keeps its own unit. To correct an import, open the original trace with the unit.',
};

function toStored(key: string, value: unknown): unknown {
  if (value instanceof Uint32Array) return asDifferences(value);
  if (value instanceof Float64Array) return storable(value);
  if (value instanceof Uint8Array) return toBase64(value);
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  // A request's data files are kept by name alone.
  return key === 'parameters' && isRecord(value) ? runParametersSchema.parse(value) : value;
}

/** Like `JSON.stringify` with a replacer, which would be called once for every number of every column. */
function store(value: unknown, key = ''): unknown {
  const stored = toStored(key, value);
  if (stored !== value) return stored;
  if (Array.isArray(value)) return value.map((item) => store(key === 'traces' ? bySite(item) : item));
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).map(([name, item]) => [name, store(item, name)]))
    : value;
}

/** The gzipped JSON, which is the whole file of a document that has no data. */
export function writeGridfold(
  document: GridfoldDocument,
  blobs = new Map<BlobHash, Blob>(),
): Uint8Array<ArrayBuffer> {
  const json = JSON.stringify({
    format: FORMAT,
    version: VERSION,
    blobs: blobs.size > 0 ? [...blobs].map(([hash, { size }]) => ({ hash, size })) : undefined,
    recording: store(document),
  });
  const bytes = new TextEncoder().encode(json);
  located(
    () => 'It is too large to be opened again',
    () => checkJsonLimits(bytes),
  );
  return gzip(bytes, { level: 4 });
}

/** The whole file. Its programs' blobs are parts of the result, and are not copied. */
export async function saveGridfold(whole: GridfoldDocument): Promise<Blob> {
  const { document, blobs } = await detachBlobs(whole);
  checkDataSize([...blobs.values()].reduce((sum, { size }) => sum + size, 0));
  return joinBlobs(writeGridfold(document, blobs), [...blobs.values()]);
}

function checkDataSize(bytes: number): void {
  if (bytes <= LIMITS.blobBytes) return;
  throw badInput(`It has ${formatBytes(bytes)} of data, and the limit is ${formatBytes(LIMITS.blobBytes)}.`);
}

function readDocument(stored: unknown, version: number, { unit }: ReadOptions): GridfoldDocument {
  const { profileSchema, studySchema } = documentSchemas(version);
  if (isRecord(stored) && stored.kind === 'profile') {
    const profile = parseWith(profileSchema, stored);
    checkProfile(profile);
    return unit ? { ...profile, notes: [...profile.notes, UNIT_IGNORED] } : profile;
  }
  const study = parseWith(studySchema, stored);
  checkStudy(study);
  return study;
}

function read({ root }: JsonDocument, options: ReadOptions): GridfoldDocument {
  const { version, recording } = root as Record<string, unknown>;
  if (typeof version === 'number' && version > VERSION) {
    throw badInput(
      `It was saved by a newer Gridfold, in format version ${version}; this one reads up to version ${VERSION}. Update Gridfold to open it.`,
    );
  }
  if (version !== 1 && version !== 2 && version !== VERSION)
    throw badInput('It is damaged: it has no valid format version. Save it again.');
  const { data = new Blob() } = options;
  checkDataSize(data.size);
  return attachBlobs(readDocument(recording, version, options), parseWith(blobList, root).blobs, data);
}

export const gridfoldFile: Reader<JsonDocument> = {
  detect: ({ root }) => isRecord(root) && root.format === FORMAT,
  read,
};
