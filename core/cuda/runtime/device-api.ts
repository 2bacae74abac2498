/** The runtime's functions that concern the device as a whole, and its errors. */
import { OUTPUT_WORDS } from '../abi';
import { codeOnly } from '../headers';
import type { CudaContext } from './context';
import { codeOf, CudaError, describeCode } from './error-codes';
import type { HostImports } from './process';
import {
  ATTRIBUTES,
  DEVICE_PROPERTIES,
  NAME_BYTES,
  propertyWords,
  sizeWords,
  valuesOf,
  type DeviceProperty,
} from './properties';

/** Every bit that `cudaSetDeviceFlags` knows. */
const DEVICE_FLAGS = 0xff;

export function deviceApi(context: CudaContext): HostImports {
  const { host } = context;
  const { device, sources } = host.program;
  const strings = new Map<string, number>();
  /** By `cudaLimit`. Setting one changes nothing else. */
  const limits = [1024, 4 * OUTPUT_WORDS, 8 << 20, 2, 2048];
  let assumedNoted = false;

  function constantString(text: string): number {
    if (!strings.has(text)) strings.set(text, host.newString(new TextEncoder().encode(text)));
    return strings.get(text)!;
  }

  function checkDevice(ordinal: number): void {
    if (ordinal !== 0)
      throw new CudaError(
        'cudaErrorInvalidDevice',
        `there is one device, and its number is 0, not ${ordinal | 0}`,
      );
  }

  /** One note, for all the assumed values that the program's text names. */
  function noteAssumed(): void {
    if (assumedNoted) return;
    assumedNoted = true;
    const words = new Set(
      sources.flatMap(({ code }) => codeOnly(code).match(/(?<=[.>])\w+|\bcudaDevAttr\w+/g) ?? []),
    );
    const isNamed = ({ field, attributes }: DeviceProperty): boolean =>
      words.has(field) || words.has(`cudaDevAttr${attributes[0]}`);
    const values = DEVICE_PROPERTIES.filter((property) => property.assumed && isNamed(property)).map(
      (property) => `${property.field} = ${valuesOf(property, device)}`,
    );
    if (values.length > 0)
      host.note(
        'assumed-properties',
        'info',
        `WebGPU does not reveal these properties, so their values are assumed: ${values.join(', ')}.`,
      );
  }

  function peek(): number {
    context.faults.errorAsked();
    return codeOf(context.lastError);
  }

  return {
    cudaPeekAtLastError: peek,
    cudaGetLastError() {
      const code = peek();
      context.lastError = 'cudaSuccess';
      return code;
    },
    cudaGetErrorName: (code) => constantString(describeCode(code).name),
    cudaGetErrorString: (code) => constantString(describeCode(code).text),
    cudaDeviceReset() {
      context.streams.wait(context.streams.ahead());
      context.faults.timedRightly();
      host.link.idle();
      context.reports.print();
      context.reports.reset();
      context.mirrors.toHost('registered');
      context.sticky = undefined;
      context.lastError = 'cudaSuccess';
      context.streams.destroy();
      context.events.clear();
      for (const block of context.heap.blocks)
        if (block.kind !== 'global' && !block.freed) context.free(block);
      context.loadGlobals(true);
    },
    ...context.api({
      cudaSetDevice: checkDevice,
      cudaSetDeviceFlags(flags) {
        if (flags > DEVICE_FLAGS) throw new CudaError('cudaErrorInvalidValue', 'there are no such flags');
      },
      cudaDeviceCanAccessPeer(to, ...ordinals) {
        ordinals.forEach(checkDevice);
        host.setWords(to, 0);
      },
      cudaDeviceEnablePeerAccess(ordinal) {
        checkDevice(ordinal);
        throw new CudaError('cudaErrorPeerAccessUnsupported', 'the one device is not its own peer');
      },
      cudaDeviceSynchronize: () => context.synchronize(),
      cudaGetDeviceProperties(to, ordinal) {
        checkDevice(ordinal);
        new TextEncoder().encodeInto(device.name, host.bytes(to, NAME_BYTES).fill(0).subarray(0, -1));
        host.setWords(to + NAME_BYTES, ...propertyWords(device));
        noteAssumed();
      },
      cudaDeviceGetAttribute(to, attribute, ordinal) {
        checkDevice(ordinal);
        const index = ATTRIBUTES.findIndex(({ number }) => number === attribute);
        const value = DEVICE_PROPERTIES.flatMap((property) => valuesOf(property, device))[index];
        if (value === undefined)
          throw new CudaError('cudaErrorInvalidValue', `${attribute} is no cudaDeviceAttr`);
        host.setWords(to, value);
        noteAssumed();
      },
      cudaDeviceSetLimit: (limit, value) => void (limits[limit] = value),
      cudaDeviceGetLimit: (to, limit) => host.setWords(to, ...sizeWords(limits[limit] ?? 0)),
    }),
  };
}
