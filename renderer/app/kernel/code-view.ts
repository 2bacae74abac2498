import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { diagnosticCount, lintKeymap, setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import {
  countColumn,
  EditorState,
  StateEffect,
  StateField,
  type Extension,
  type Text,
} from '@codemirror/state';
import {
  Decoration,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  WidgetType,
  type DecorationSet,
  type KeyBinding,
  type ViewUpdate,
} from '@codemirror/view';
import type { Diagnostic } from '../../../core/profile/errors';
import type { Language } from '../../../core/profile/source';
import { codeTheme } from './code-theme';
import { heatMargin, setHeat } from './heat-margin';
import type { LineHeat } from './line-columns';
import type { LineMark } from './line-marks';
import type { RunValue } from './outline';
import { wgsl } from './wgsl-language';

interface CodeHandlers {
  /** Without them the text cannot be edited. */
  editing?: { onChange(code: string): void; onSave(): void };
  onRun: () => void;
  /** The user put the caret on this line. */
  onPickLine: (line: number) => void;
  onHoverLine: (line: number | undefined) => void;
}

const setMarks = StateEffect.define<DecorationSet>();
const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (shown, { effects, changes }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? shown.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** A stretch of one line. Lines and columns count from 1. */
export type TextRange = Pick<Diagnostic, 'line' | 'column' | 'length'>;

function spanOf(doc: Text, { line, column, length }: TextRange): { from: number; to: number } {
  const within = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const from = Math.min(within.from + Math.max(column - 1, 0), within.to);
  return { from, to: Math.min(from + length, within.to) };
}

const TAB_SIZE = 2;
/** In characters. */
const HANG = { least: 2, most: 16 };

/** Tab stops are counted from a line's padding, which the hang moves, so leading tabs get a box of their own. */
const TABS = Decoration.mark({ class: 'cm-tabs' });

/** Long lines wrap, since the pane is often narrow, and hang below their own indentation. */
function hangingIndents({ state, viewportLineBlocks }: EditorView): DecorationSet {
  const lines = viewportLineBlocks.flatMap(({ from }) => {
    const indentation = /^\s*/.exec(state.doc.lineAt(from).text)![0];
    const style = `--hang: ${Math.min(countColumn(indentation, TAB_SIZE) + HANG.least, HANG.most)}ch`;
    const tabs = indentation.includes('\t') ? [TABS.range(from, from + indentation.length)] : [];
    return [Decoration.line({ attributes: { style } }).range(from), ...tabs];
  });
  return Decoration.set(lines, true);
}

/** The value that an override really had. */
class Annotation extends WidgetType {
  constructor(readonly text: string) {
    super();
  }

  override eq({ text }: Annotation): boolean {
    return text === this.text;
  }

  toDOM(): HTMLElement {
    const title = 'The value that it had in this run';
    return Object.assign(document.createElement('span'), {
      className: 'cm-ran',
      title,
      textContent: this.text,
    });
  }
}

/** A key that the editor handles itself, so that the native menu does not also act on it. */
function shortcut(key: string, action: () => void): KeyBinding {
  const run = (): boolean => {
    action();
    return true;
  };
  return { key, run };
}

/** CodeMirror for WGSL and CUDA. It lives in a shadow root, where its styles need no inline sheet, which the CSP forbids. */
export class CodeView {
  readonly #view: EditorView;
  readonly #handlers: CodeHandlers;
  /** The text as its owner has it: CodeMirror's own copy forgets which line ending it had. */
  #code: string;

  constructor(host: HTMLElement, code: string, language: Language, handlers: CodeHandlers) {
    const root = host.shadowRoot ?? host.attachShadow({ mode: 'open' });
    this.#code = code;
    this.#handlers = handlers;
    this.#view = new EditorView({ root, parent: root, doc: code, extensions: this.#extensions(language) });
    if (language === 'wgsl') return;
    void import('./cuda-language').then(({ cuda }) =>
      this.#view.dispatch({ effects: StateEffect.appendConfig.of(cuda) }),
    );
  }

  /** Takes text from outside, such as a file that changed on disk. Undo brings back what it replaced. */
  showCode(code: string): void {
    if (code === this.#code) return;
    this.#code = code;
    const { state } = this.#view;
    const insert = state.toText(code);
    this.#view.dispatch({
      changes: { from: 0, to: state.doc.length, insert },
      selection: { anchor: Math.min(state.selection.main.head, insert.length) },
    });
  }

  showMarks(lines: LineMark[], values: RunValue[]): void {
    const { doc } = this.#view.state;
    const decorations = lines
      .filter(({ line }) => line >= 1 && line <= doc.lines)
      .map(({ line, kind, remark }) =>
        Decoration.line({
          attributes: { 'data-mark': kind, ...(remark && { 'data-remark': remark }) },
        }).range(doc.line(line).from),
      );
    // Text that is only read shows the value in place. The editor must show what is written, so it adds a remark.
    const asRun = values.map(({ line, from, to, value }) => {
      const { from: start, to: end } = doc.line(line);
      return this.#handlers.editing
        ? Decoration.widget({ widget: new Annotation(` ran as ${value}`), side: 1 }).range(end)
        : Decoration.replace({ widget: new Annotation(` = ${value}`) }).range(start + from, start + to);
    });
    this.#view.dispatch({ effects: setMarks.of(Decoration.set([...decorations, ...asRun], true)) });
  }

  showHeat(lines: LineHeat[]): void {
    this.#view.dispatch({ effects: setHeat(this.#view.state.doc, lines) });
  }

  showDiagnostics(diagnostics: Diagnostic[]): void {
    const { state, hasFocus } = this.#view;
    const placed = diagnostics.map((each) => ({ ...each, ...spanOf(state.doc, each) }));
    // A longer list of problems takes room from the text, and could cover the line being typed.
    const scrollIntoView = hasFocus && placed.length > diagnosticCount(state);
    this.#view.dispatch(setDiagnostics(state, placed), { scrollIntoView });
  }

  /** Scrolls to a line, unless the user is at work in the text. */
  reveal(line: number): void {
    const { state, hasFocus, scrollDOM } = this.#view;
    if (hasFocus || line < 1 || line > state.doc.lines) return;
    const yMargin = scrollDOM.clientHeight / 3;
    this.#view.dispatch({ effects: EditorView.scrollIntoView(state.doc.line(line).from, { yMargin }) });
  }

  goTo(place: TextRange): void {
    const { from, to } = spanOf(this.#view.state.doc, place);
    const effects = EditorView.scrollIntoView(from, { y: 'center' });
    this.#view.dispatch({ selection: { anchor: from, head: to }, effects });
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  #extensions(language: Language): Extension {
    const { editing, onRun, onHoverLine } = this.#handlers;
    return [
      language === 'wgsl' ? wgsl : [],
      codeTheme,
      EditorView.lineWrapping,
      EditorView.decorations.of(hangingIndents),
      EditorState.tabSize.of(TAB_SIZE),
      marks,
      lineNumbers(),
      heatMargin,
      highlightActiveLine(),
      highlightSpecialChars(),
      bracketMatching(),
      editing
        ? [history(), indentOnInput(), keymap.of([indentWithTab, shortcut('Mod-s', editing.onSave)])]
        : EditorState.readOnly.of(true),
      keymap.of([
        shortcut('Mod-Enter', onRun),
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      EditorView.contentAttributes.of({ 'aria-label': `${language.toUpperCase()} source`, tabindex: '0' }),
      EditorView.updateListener.of((update) => this.#report(update)),
      EditorView.domEventHandlers({
        mousemove: ({ clientY }, view) => {
          const { from, bottom } = view.lineBlockAtHeight(clientY - view.documentTop);
          onHoverLine(clientY - view.documentTop > bottom ? undefined : view.state.doc.lineAt(from).number);
        },
        mouseleave: () => onHoverLine(undefined),
      }),
    ];
  }

  #report({ docChanged, state, transactions }: ViewUpdate): void {
    if (docChanged && !state.doc.eq(state.toText(this.#code))) {
      this.#code = state.doc.sliceString(0, undefined, this.#code.includes('\r\n') ? '\r\n' : '\n');
      this.#handlers.editing?.onChange(this.#code);
    } else if (transactions.some((transaction) => transaction.isUserEvent('select'))) {
      this.#handlers.onPickLine(state.doc.lineAt(state.selection.main.head).number);
    }
  }
}
