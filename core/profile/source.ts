export interface Source {
  name: string;
  code: string;
  /** What its file was read as, where the bytes did not settle that. */
  guessedEncoding?: string;
}

export function guessedEncodingMessage({ name, guessedEncoding }: Source): string {
  return (
    `${name} is not in UTF-8, and its bytes do not settle its encoding. It was read as ${guessedEncoding}. ` +
    'If its text looks wrong, name the encoding in a line of the main file, such as // gridfold: --encoding big5'
  );
}

/** A program's `argv[0]`: what a build of its first file would be started as. */
export function commandNameOf({ name }: Pick<Source, 'name'>): string {
  return `./${name.replace(/\.\w+$/, '')}`;
}

export type Language = 'wgsl' | 'cuda';

/** A line of the user's own text, counted from 1. */
export interface SourcePlace {
  /** The file's name. In a profile it may be left out where it is the profile's `source`. */
  source?: string;
  line: number;
}
