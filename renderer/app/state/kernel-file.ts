/** Keeps a draft and its file in step, and lets neither overwrite the other unasked. */
import type { OpenedFile } from '../../../preload/contract';
import {
  decodeSource,
  encodeSource,
  withoutEndMark,
  type SourceText,
} from '../../../core/options/source-text';
import { guessedEncodingMessage } from '../../../core/profile/source';
import { saveFile } from '../../host/files';
import type { Draft } from './draft.svelte';
import type { Notices } from './notices.svelte';
import type { Question, Questions } from './questions.svelte';

const FILTERS = {
  wgsl: [{ name: 'WGSL kernel', extensions: ['wgsl'] }],
  cuda: [{ name: 'CUDA program', extensions: ['cu'] }],
};

const ANSWERS = ['Overwrite', 'Save As…'] as const;

/** A file's text. The user is told where its encoding is a guess. */
export async function readText({ name, bytes }: OpenedFile, notices: Notices): Promise<string> {
  const text = await decodeSource(bytes);
  if (text.guessedEncoding) {
    const message = `${guessedEncodingMessage({ name, ...text })}, and save.`;
    notices.post({ id: 'encoding', level: 'info', message });
  } else notices.dismiss('encoding');
  return text.code;
}

/** Whether a text can be saved as its file was, with every byte that was not edited left as it is. */
async function keepsEncoding(bytes: Uint8Array, onDisk: SourceText, code: string): Promise<boolean> {
  const again = await encodeSource(onDisk.code, onDisk.encoding);
  // Only the marks at its two ends may go.
  const old = withoutEndMark(bytes).subarray(
    bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0,
  );
  const isSame = again?.length === old.length && again.every((byte, at) => byte === old[at]);
  return isSame && (await encodeSource(code, onDisk.encoding)) !== undefined;
}

/** The encoding in which to save over a file, as it is now, and what that would lose. */
async function planSave(
  { name, bytes }: OpenedFile,
  draft: Draft,
  code: string,
): Promise<{ encoding?: string; loss?: Omit<Question, 'answers'> }> {
  const onDisk = await decodeSource(bytes);
  const keeps = await keepsEncoding(bytes, onDisk, code);
  const encoding = keeps ? onDisk.encoding : undefined;
  if (onDisk.code !== draft.savedCode && onDisk.code !== draft.code) {
    const message = `${name} is not the text that you began to edit here. Saving over it loses what was changed outside Gridfold.`;
    return { encoding, loss: { title: 'Overwrite the changes on disk?', message } };
  }
  if (keeps) return { encoding };
  const message = `${name} cannot be saved in its own encoding, so it would be in UTF-8. Any character that looks wrong here would stay wrong.`;
  return { loss: { title: 'Change the file’s encoding?', message } };
}

/** Saves the draft with this text, which becomes its own. */
export async function saveDraft(
  draft: Draft,
  code: string,
  { notices, questions }: { notices: Notices; questions: Questions },
): Promise<void> {
  const before = draft.code;
  const outcome = await notices.attempt('save', async () => {
    const { name, fileId } = draft;
    const onDisk = fileId ? await window.gridfold.readAgain(fileId) : undefined;
    const { encoding, loss } = onDisk ? await planSave(onDisk, draft, code) : {};
    const answer = loss ? await questions.ask({ ...loss, answers: ANSWERS }) : 'Overwrite';
    if (!answer) return 'cancelled';
    const file =
      fileId && answer === 'Overwrite'
        ? { id: fileId, name }
        : await window.gridfold.chooseSaveFile({ name, filters: FILTERS[draft.language] });
    if (!file) return 'cancelled';
    const bytes = (await encodeSource(code, encoding))!;
    await saveFile(file.id, bytes);
    // A comment that names the encoding takes effect now.
    return { ...file, text: await readText({ ...file, bytes }, notices) };
  });
  // After a failure the next Save asks where, since the same place would fail again.
  if (!outcome) draft.fileId = undefined;
  if (!outcome || outcome === 'cancelled') return;
  notices.dismiss('changed');
  Object.assign(draft, { name: outcome.name, fileId: outcome.id, savedCode: outcome.text });
  if (draft.code === before) draft.code = outcome.text;
}

/** Takes the file's new text, or offers it where that would replace unsaved text. */
export async function followFile(
  draft: Draft,
  file: OpenedFile,
  notices: Notices,
  onReload: () => void,
): Promise<void> {
  if (draft.fileId !== file.id) return;
  const code = await readText(file, notices);
  if (code === draft.savedCode) return;
  const reload = (): void => {
    notices.dismiss('changed');
    draft.code = draft.savedCode = code;
    onReload();
  };
  if (!draft.unsaved || code === draft.code) return reload();
  // An older version's draft does not say what the file held.
  const changed = draft.savedCode === undefined ? 'may have changed' : 'changed';
  notices.post({
    id: 'changed',
    level: 'warning',
    message: `${file.name} ${changed} on disk, and you have unsaved changes to it here.`,
    action: { label: 'Use the text on disk', run: reload },
  });
}
