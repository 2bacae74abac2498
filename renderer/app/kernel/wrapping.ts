/** Long lines wrap, since the pane is often narrow, and hang below their own indentation. */
import type { Extension, Range } from '@codemirror/state';
import { Decoration, EditorView, type DecorationSet } from '@codemirror/view';

const HANG = 3;
const MOST_HANG = 16;

function hangingIndents({ state, viewportLineBlocks }: EditorView): DecorationSet {
  const lines = viewportLineBlocks.flatMap(({ from }): Range<Decoration>[] => {
    const indentation = /^\s*/.exec(state.doc.lineAt(from).text)![0];
    // Tab stops are counted from the padding, which would move them.
    if (indentation.includes('\t')) return [];
    const style = `--hang: ${Math.min(indentation.length + HANG, MOST_HANG)}ch`;
    return [Decoration.line({ attributes: { style } }).range(from)];
  });
  return Decoration.set(lines);
}

export const wrapping: Extension = [EditorView.lineWrapping, EditorView.decorations.of(hangingIndents)];
