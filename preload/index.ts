import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { bridgeCalls, type Bridge, type Calls, type CallOutput, type Reply } from './contract';

async function invoke<Name extends keyof Calls>(name: Name, input: unknown): Promise<CallOutput<Name>> {
  const reply: Reply<CallOutput<Name>> = await ipcRenderer.invoke(name, input);
  if ('failure' in reply) throw new Error(reply.failure);
  return reply.value;
}

const names = Object.keys(bridgeCalls) as (keyof typeof bridgeCalls)[];
const methods = Object.fromEntries(names.map((name) => [name, (input: unknown) => invoke(name, input)]));

const bridge: Bridge = {
  ...(methods as Pick<Bridge, keyof typeof bridgeCalls>),
  async openDropped(...files) {
    const paths = files.map((file) => webUtils.getPathForFile(file));
    const stray = files[paths.indexOf('')];
    if (stray) throw new Error(`${stray.name} is not a file on this computer. Save it first, then open it.`);
    return invoke('openPath', paths);
  },
  on(event, listener) {
    const relay = (_: unknown, payload: Parameters<typeof listener>[0]): void => listener(payload);
    ipcRenderer.on(`event:${event}`, relay);
    return () => void ipcRenderer.off(`event:${event}`, relay);
  },
};

contextBridge.exposeInMainWorld('gridfold', bridge);
