/** A thread that compiles one half of each CUDA program, one program at a time. */
import { buildHalf, compileCache } from '../../../core/cuda/compiler/clang';
import { Failure, messageOf } from '../../../core/profile/errors';
import { SERVED_CACHE, type CompilerAnswer, type CompilerCall } from './compiler-calls';

compileCache.store = SERVED_CACHE;

async function answer({ half, unit }: CompilerCall, port: MessagePort): Promise<CompilerAnswer> {
  try {
    return {
      bytes: await buildHalf(half, unit, (file) => port.postMessage({ file } satisfies CompilerAnswer)),
    };
  } catch (error) {
    return { message: messageOf(error), diagnostics: error instanceof Failure ? error.diagnostics : [] };
  }
}

addEventListener('message', async ({ data, ports: [port] }: MessageEvent<CompilerCall>) => {
  port!.postMessage(await answer(data, port!));
});
