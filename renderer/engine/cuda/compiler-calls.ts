/** What the engine and the compiler's workers share: their messages, and the cache on disk. */
import type { CompileStore } from '../../../core/cuda/compiler/cache';
import type { Half } from '../../../core/cuda/compiler/clang';
import type { CudaUnit } from '../../../core/cuda/compiler/unit';
import type { Diagnostic } from '../../../core/profile/errors';

/** It comes with the port on which it is answered. */
export interface CompilerCall {
  half: Half;
  unit: CudaUnit;
}

/** Any number of `file`s, each the user's file that Clang is now at, if any; then the bytes or a failure. */
export type CompilerAnswer =
  | { file: string | undefined }
  | { bytes: Uint8Array<ArrayBuffer> }
  | { message: string; diagnostics: Diagnostic[] };

/** The app's own scheme serves a cache that outlives the process. It answers a miss with status 204. */
export const SERVED_CACHE: CompileStore = {
  async read(key) {
    const response = await fetch(`/cache/${key}`);
    return response.status === 200 ? new Uint8Array(await response.arrayBuffer()) : undefined;
  },
  write: async (key, body) => void (await fetch(`/cache/${key}`, { method: 'PUT', body })),
};
