/** Small changes to a source text, which keep every line's number, and from which a column can be traced back. */

export interface Edit {
  at: number;
  /** How many characters give way to `text`. None is a line's end. */
  removed?: number;
  text: string;
}

function inOrder(edits: Edit[]): Edit[] {
  return edits.toSorted((a, b) => a.at - b.at);
}

export function applyEdits(code: string, edits: Edit[]): string {
  let result = '';
  let done = 0;
  for (const { at, removed = 0, text } of inOrder(edits)) {
    result += code.slice(done, at) + text;
    done = at + removed;
  }
  return result + code.slice(done);
}

/** Where a character of the edited text stood before. What an edit wrote stood where the edit began. */
export function offsetBefore(offset: number, edits: Edit[]): number {
  for (const { at, removed = 0, text } of inOrder(edits)) {
    if (offset < at) break;
    offset = offset < at + text.length ? at : offset - text.length + removed;
    if (offset === at) break;
  }
  return offset;
}
