import type { RunParameters } from '../../../core/profile/request';
import type { Language } from '../../../core/profile/source';
import type * as Catalogue from '../lessons/catalogue';
import { LESSON_VALUES } from '../parameters/fields';
import type { Editor } from './editor.svelte';
import type { Panes } from './panes.svelte';
import type { Runner } from './runner.svelte';
import { EXAMPLE_16, type Setup } from './setup.svelte';

interface Parts {
  setup: Setup;
  editor: Editor;
  runner: Runner;
  panes: Panes;
}

/** Small enough that every number in the tree can be read. */
const LESSON: RunParameters = {
  ...EXAMPLE_16,
  blocks: 1,
  threads: 8,
  data: { kind: 'values', values: LESSON_VALUES },
};

/** Opens the kernels, programs and exercises that come with Gridfold. They are safe to run at once. */
export class Examples {
  /** Their texts load after the window has started. */
  readonly catalogue: Promise<typeof Catalogue> = import('../lessons/catalogue');
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async startNew(language: Language): Promise<void> {
    await this.#parts.editor.start((await this.catalogue).STARTERS[language]);
  }

  async open(id: string): Promise<void> {
    const { editor, runner, panes } = this.#parts;
    const example = (await this.catalogue).SHIPPED.find((known) => known.id === id);
    if (!example || !(await editor.start(example.source))) return;
    const entry = await runner.runForm();
    // Beside the editor there may be room for one pane, and a kernel with no barriers has no tree.
    if (entry?.profile?.traces[0]?.snapshots.length === 0) panes.reveal('grid');
  }

  async openLesson(): Promise<void> {
    const { setup, runner, panes } = this.#parts;
    setup.load(LESSON, 'cuda');
    panes.timelineFolded = true;
    if (await runner.runForm()) panes.reveal('tree');
  }
}
