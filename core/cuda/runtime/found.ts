/** How the main process answers a host that names a path: one byte of `FOUND`, and then the contents. */

/** A folder's contents are its names with a zero between them, and a slash after each folder's. */
export const FOUND = { file: 0, folder: 1, missing: 2, refused: 3, tooLarge: 4 } as const;

/** The path that stands for piped input. */
export const INPUT_PATH = '/dev/stdin';

/** Of all that one run reads. */
export const MAX_READ_BYTES = 2 ** 30;
