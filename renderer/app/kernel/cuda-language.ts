/** C++ highlighting, with CUDA's own words on top. It is large, so it loads with the first CUDA text. */
import { cpp } from '@codemirror/lang-cpp';
import { Prec, type Extension } from '@codemirror/state';
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import { hiddenHints } from '../lessons/hidden-hints';

const CUDA_WORDS =
  /\b(?:__(?:global|device|host|shared|constant|managed|restrict|forceinline)__|threadIdx|blockIdx|blockDim|gridDim|warpSize)\b|<<<|>>>/g;
/** A line comment is matched so that the words within it are passed over. */
const words = new MatchDecorator({
  regexp: new RegExp(`//.*|${CUDA_WORDS.source}`, 'g'),
  decoration: ([text]) => (text.startsWith('//') ? null : Decoration.mark({ class: 'cm-cuda' })),
});

const cudaWords = ViewPlugin.define(
  (view) => ({
    marks: words.createDeco(view),
    update(update: ViewUpdate): void {
      this.marks = words.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

export const cuda: Extension = [cpp(), Prec.highest(cudaWords), hiddenHints];
