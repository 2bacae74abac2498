/** An exercise's hints are comments. The editor covers each of them until the caret is put in it. */
import type { EditorState, Extension } from '@codemirror/state';
import { Decoration, EditorView, WidgetType, type DecorationSet } from '@codemirror/view';
import { exerciseComments, readExercise } from '../../../core/profile/exercise';

class Cover extends WidgetType {
  toDOM(): HTMLElement {
    return Object.assign(document.createElement('span'), {
      className: 'cm-ran',
      textContent: ' click to read',
    });
  }

  override eq(): boolean {
    return true;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

const COVER = Decoration.replace({ widget: new Cover() });

function covers({ doc, selection }: EditorState): DecorationSet {
  const [code, caret] = [doc.toString(), selection.main.head];
  const hints = readExercise(code) ? exerciseComments(code).filter(({ field }) => field === 'hint') : [];
  const covered = hints.filter(({ from, to }) => from < to && (caret < from || caret > to));
  return Decoration.set(covered.map(({ from, to }) => COVER.range(from, to)));
}

export const hiddenHints: Extension = EditorView.decorations.compute(['doc', 'selection'], covers);
