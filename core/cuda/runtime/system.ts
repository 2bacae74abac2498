/** The host's operating system: clocks, a terminal to print to, and files. */
import { ConsoleStdout, File, OpenFile, WASI, wasi } from '@bjorn3/browser_wasi_shim';
import { formatBytes } from '../../profile/format';
import { commandNameOf } from '../../profile/source';
import { HOST_MEMORY_END } from '../abi';
import { codeOnly, compiledAmong } from '../headers';
import type { CudaContext } from './context';
import type { HostFiles } from './host-files';
import { MAX_OUTPUT_BYTES } from './link';
import { HostStop, type HostImports } from './process';
import { sanitizerImports } from './sanitizers';

const MAX_FILE_BYTES = 256 << 20;
/** The mangled types of <stdexcept>. Each holds its message in its second word, as a `type_info` does its name. */
const STANDARD_EXCEPTION = /^St\d+([a-z]+_error|invalid_argument|out_of_range)$/;

/** The library copies a whole file for each write at its end. This leaves it room to grow into. */
function makeRoom({ file, file_pos }: OpenFile, byteLength: number): void {
  const length = Number(file_pos) + byteLength;
  if (length <= file.data.length) return;
  const roomy = length <= file.data.buffer.byteLength;
  const data = new Uint8Array(roomy ? file.data.buffer : new ArrayBuffer(2 * length), 0, length);
  if (roomy) data.fill(0, file.data.length);
  else data.set(file.data);
  file.data = data;
}

/** The library's WASI, with the calls replaced that need the runtime. */
export function createWasi({ host, faults }: CudaContext, files: HostFiles): WASI {
  const { sources, options } = host.program;
  const terminal = (stream: 'stdout' | 'stderr'): ConsoleStdout =>
    new ConsoleStdout((bytes) => {
      if (host.link.print(stream, bytes)) return;
      const limit = formatBytes(MAX_OUTPUT_BYTES);
      throw new HostStop(
        `The host was stopped${host.where()}, having printed ${limit}. It may be in an endless loop.`,
      );
    });
  const args = [commandNameOf(sources[0]!), ...(options.args ?? [])];
  const unread = new OpenFile(new File([]));
  const system = new WASI(args, [], [unread, terminal('stdout'), terminal('stderr'), files], {
    debug: false,
  });
  const library = { ...system.wasiImport } as HostImports;
  const epochMs = Date.now();
  // Many programs only wait for a key as they end, which is no cause for a warning.
  const wantsInput = (): boolean =>
    compiledAmong(sources).some(({ code }) => /\b(?:scanf|cin\s*>>|getline|stdin)/.test(codeOnly(code)));
  let fileBytes = 0;

  const replaced: HostImports = {
    // The library counts characters, not bytes.
    args_sizes_get(countAt, sizeAt) {
      host.setWords(countAt, args.length);
      host.setWords(sizeAt, new TextEncoder().encode(args.join(' ')).length + 1);
    },
    clock_time_get(clock, _precision, to) {
      faults.clockRead();
      const since = clock === wasi.CLOCKID_REALTIME ? BigInt(epochMs) * 1_000_000n : 0n;
      host.view.setBigUint64(to, since + BigInt(Math.round(host.nowMs() * 1e6)), true);
    },
    poll_oneoff(subscriptionAt, eventAt, _count, countAt) {
      const { timeout, userdata, eventtype, flags } = wasi.Subscription.read_bytes(host.view, subscriptionAt);
      if (eventtype !== wasi.EVENTTYPE_CLOCK || flags !== 0) return wasi.ERRNO_NOTSUP;
      host.link.sleep(Number(timeout) / 1e6);
      new wasi.Event(userdata, 0, eventtype).write_bytes(host.view, eventAt);
      return host.setWords(countAt, 1);
    },
    fd_read(descriptor, ...rest) {
      if (system.fds[descriptor] === unread && (system.fds[descriptor] = files.input()).file.size === 0n)
        host.note(
          'no-input',
          wantsInput() ? 'warning' : 'info',
          `The host reads its standard input${host.where()}, which is empty. On the command line, pipe a file in.`,
        );
      return library.fd_read!(descriptor, ...rest);
    },
    fd_write(descriptor, vectors, count, writtenAt) {
      const open = system.fds[descriptor];
      if (open instanceof OpenFile) {
        const byteLength = wasi.Ciovec.read_bytes_array(host.view, vectors, count).reduce(
          (sum, { buf_len }) => sum + buf_len,
          0,
        );
        if ((fileBytes += byteLength) > MAX_FILE_BYTES)
          throw new HostStop(
            `The host was stopped${host.where()}, having written ${formatBytes(MAX_FILE_BYTES)} to files.`,
          );
        makeRoom(open, byteLength);
        files.wrote(open);
      }
      return library.fd_write!(descriptor, vectors, count, writtenAt);
    },
  };
  Object.assign(system.wasiImport, replaced);
  return system;
}

/** What gridfold_libc.h, the C++ library and the sanitizers call. */
export function libraryImports({ host, heap, faults, repacker }: CudaContext): HostImports {
  const refuse = (what: string): never => {
    throw host.refusal(`Gridfold does not support ${what}, which the host uses${host.where()}.`);
  };
  const thrown = (): never => refuse('throwing C++ exceptions');
  // A launcher often throws to reject its arguments, and then only its own words help.
  const thrownWithMessage = (exception: number, type: number): never => {
    const name = STANDARD_EXCEPTION.exec(host.string(host.word(type + 4)))?.[1];
    if (!name) return thrown();
    throw host.refusal(
      `The host threw std::${name}${host.where()}: "${host.string(host.word(exception + 4))}". ` +
        'It ends there, since Gridfold does not support catching C++ exceptions.',
    );
  };
  return {
    __gridfold_repack: (format, list, count) => repacker.repackHostCall(format, list, count),
    __gridfold_widen: (format) => repacker.widen(format),
    __gridfold_is_microsofts_rand: () => host.program.options.rand === 'msvc',
    __gridfold_clock() {
      faults.clockRead();
      return BigInt(Math.round(host.nowMs() * 1000));
    },
    __gridfold_time: () => BigInt(Math.floor(Date.now() / 1000)),
    __gridfold_sbrk(byteLength) {
      const address = heap.sbrk(byteLength);
      if (address !== undefined) return address;
      const room = HOST_MEMORY_END - host.view.byteLength;
      // Few programs look at what malloc gives, and on their authors' machines it never fails.
      return refuse(
        `more host memory than 32-bit WebAssembly has (${formatBytes(byteLength)} asked for, ${formatBytes(room)} left)`,
      );
    },
    __gridfold_abort() {
      throw new HostStop(`The host aborted${host.where()}.`);
    },
    __gridfold_thread: () => refuse('threads on the host'),
    system(command) {
      if (command)
        host.note(
          'no-commands',
          'info',
          `system("${host.string(command)}")${host.where()} was not run: the host can start no programs.`,
        );
    },
    __cxa_allocate_exception: (byteLength) => host.allocate(byteLength),
    __cxa_throw: thrownWithMessage,
    __cxa_rethrow: thrown,
    ...sanitizerImports(host),
  };
}
