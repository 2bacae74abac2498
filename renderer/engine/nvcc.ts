/** The engine's way to nvcc. A worker has no bridge, so its page passes each call on to the main process. */
import type { Nvcc } from '../../core/native/job';
import { Failure, messageOf } from '../../core/profile/errors';
import { cancelled } from '../gpu/gpu';

const CHANNEL = 'gridfold-nvcc';

/** Call it once in a page. It gives the channel, which can be closed. */
export function serveNvcc(nvcc: Nvcc): BroadcastChannel {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = async ({
    data: { id, method, input },
  }: MessageEvent<{ id: string; method: keyof Nvcc; input: never }>) => {
    const reply = await nvcc[method](input).then(
      (value) => ({ value }),
      (error) => ({ failure: messageOf(error) }),
    );
    channel.postMessage({ id, ...reply });
  };
  return channel;
}

export function callNvcc<Method extends keyof Nvcc>(
  method: Method,
  input: Parameters<Nvcc[Method]>[0],
  signal?: AbortSignal,
): Promise<Awaited<ReturnType<Nvcc[Method]>>> {
  if (signal?.aborted) throw cancelled();
  const [channel, id] = [new BroadcastChannel(CHANNEL), crypto.randomUUID()];
  let cancel: () => void;
  return new Promise<Awaited<ReturnType<Nvcc[Method]>>>((resolve, reject) => {
    cancel = () => {
      channel.postMessage({ method: 'stopNative' });
      reject(cancelled());
    };
    signal?.addEventListener('abort', cancel);
    channel.onmessage = ({ data }) => {
      if (data.id !== id) return;
      if ('failure' in data) reject(new Failure('device', `The run with nvcc failed: ${data.failure}`));
      else resolve(data.value);
    };
    channel.postMessage({ id, method, input });
  }).finally(() => {
    signal?.removeEventListener('abort', cancel);
    channel.close();
  });
}
