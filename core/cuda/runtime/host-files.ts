/**
 * The host's files. One of the user's is fetched when the host first names it, from the main process, which decides
 * what may be read. What the host changes stays in memory, over those, and is handed back when it ends.
 */
import { Directory, File, OpenFile, PreopenDirectory, wasi, type Inode } from '@bjorn3/browser_wasi_shim';
import { formatBytes, formatCapacity } from '../../profile/format';
import type { WrittenFile } from '../../profile/survey';
import { joinPath } from '../headers';
import { FOUND, INPUT_PATH, MAX_READ_BYTES } from './found';
import { HostStop, type HostProcess } from './process';

/** Where gridfold_support.c puts the host, so that the paths below it are those that it wrote as relative. */
const WORKING_FOLDER = /^gridfold-run(?:\/|$)/;

const MAX_WRITTEN_FILES = 10_000;
const LISTED_FILES = 20;
const ALL_RIGHTS = (1n << 30n) - 1n;

/** A path as the program meant it: relative, or absolute, and with no needless dots. */
function meant(given: string): string {
  const path = given.replaceAll('\\', '/');
  return WORKING_FOLDER.test(path)
    ? joinPath('', path.replace(WORKING_FOLDER, '').replace(/^\/+/, ''))
    : joinPath('', `/${path}`);
}

/** Where a file is kept in the output folder, which it cannot leave. */
function keptName(path: string): string {
  return /^(?:\.\.)?\/|:/.test(path) ? path.split(/[/:]/).at(-1)! : path;
}

export class HostFiles extends PreopenDirectory {
  /** A number is the error for a path that has nothing. */
  private readonly entries = new Map<string, Inode | number>();
  private readonly changed = new Set<Inode>();
  /** Where the host first failed to open each file. */
  private readonly missed = new Map<string, string>();
  private readBytes = 0;

  constructor(private readonly host: HostProcess) {
    super('.', new Map());
  }

  private fetch(path: string): Inode | number {
    const { host } = this;
    if (path === '/dev/null') return new File([]);
    const found = host.untimed(() => host.link.lookUp(path));
    const rest = found.subarray(1);
    if (found[0] === FOUND.missing) return wasi.ERRNO_NOENT;
    if (found[0] === FOUND.refused) return wasi.ERRNO_ACCES;
    if (found[0] === FOUND.folder) {
      // Text cannot be decoded from shared memory.
      const names = new TextDecoder().decode(rest.slice()).split('\0').filter(Boolean);
      const entry = (name: string): Inode => (name.endsWith('/') ? new Directory([]) : new File([]));
      return new Directory(names.map((name) => [name.replace(/\/$/, ''), entry(name)]));
    }
    if (found[0] === FOUND.file && (this.readBytes += rest.length) <= MAX_READ_BYTES) return new File(rest);
    const limit = formatCapacity(MAX_READ_BYTES);
    throw new HostStop(
      `The host was stopped${host.where()}: with ${path} it would read more than ${limit}, which is the limit.`,
    );
  }

  private entry(path: string): Inode | number {
    if (!this.entries.has(path)) this.entries.set(path, this.fetch(path));
    return this.entries.get(path)!;
  }

  private put(path: string, entry: Inode | number): void {
    this.entries.set(path, entry);
    const folder = this.entries.get(joinPath(path, '..'));
    const name = path.slice(path.lastIndexOf('/') + 1);
    if (!(folder instanceof Directory)) return;
    if (typeof entry === 'number') folder.contents.delete(name);
    else folder.contents.set(name, entry);
  }

  /** What was piped in. It is waited for only once the host reads it. */
  input(): OpenFile {
    const file = this.entry(INPUT_PATH);
    return new OpenFile(file instanceof File ? file : new File([]));
  }

  /** `access` asks the folder what its files allow. */
  override fd_fdstat_get(): ReturnType<PreopenDirectory['fd_fdstat_get']> {
    const fdstat = new wasi.Fdstat(wasi.FILETYPE_DIRECTORY, 0);
    fdstat.fs_rights_base = fdstat.fs_rights_inherited = ALL_RIGHTS;
    return { ret: 0, fdstat };
  }

  override path_filestat_get(
    _flags: number,
    path: string,
  ): ReturnType<PreopenDirectory['path_filestat_get']> {
    const entry = meant(path) === '' ? this.dir : this.entry(meant(path));
    return typeof entry === 'number' ? { ret: entry, filestat: null } : { ret: 0, filestat: entry.stat() };
  }

  override path_open(
    _lookup: number,
    given: string,
    flags: number,
    rights: bigint,
    _inherited: bigint,
    mode: number,
  ): ReturnType<PreopenDirectory['path_open']> {
    const path = meant(given);
    const fail = (ret: number): { ret: number; fd_obj: null } => ({ ret, fd_obj: null });
    let entry = this.entry(path);
    const wantsFolder = flags & wasi.OFLAGS_DIRECTORY;
    if (entry === wasi.ERRNO_NOENT && flags & wasi.OFLAGS_CREAT) {
      this.put(path, (entry = wantsFolder ? new Directory([]) : new File([])));
      this.changed.add(entry);
    } else if (typeof entry === 'number') {
      const cause = entry === wasi.ERRNO_NOENT ? 'there is no such file' : 'it is out of reach';
      if (!this.missed.has(path)) this.missed.set(path, `${this.host.where()}: ${cause}`);
      return fail(entry);
    } else if (flags & wasi.OFLAGS_EXCL) return fail(wasi.ERRNO_EXIST);
    if (wantsFolder && entry instanceof File) return fail(wasi.ERRNO_NOTDIR);
    if (flags & wasi.OFLAGS_TRUNC) this.changed.add(entry);
    if (this.changed.size > MAX_WRITTEN_FILES)
      throw new HostStop(`The host was stopped${this.host.where()}, having made ${MAX_WRITTEN_FILES} files.`);
    return entry.path_open(flags, rights, mode);
  }

  override path_create_directory(path: string): number {
    return this.path_open(0, path, wasi.OFLAGS_CREAT | wasi.OFLAGS_DIRECTORY | wasi.OFLAGS_EXCL, 0n, 0n, 0)
      .ret;
  }

  override path_unlink(path: string): ReturnType<PreopenDirectory['path_unlink']> {
    const entry = this.entry(meant(path));
    if (typeof entry === 'number') return { ret: entry, inode_obj: null };
    this.put(meant(path), wasi.ERRNO_NOENT);
    return { ret: 0, inode_obj: entry };
  }

  override path_unlink_file(path: string): number {
    return this.path_unlink(path).ret;
  }

  override path_remove_directory(path: string): number {
    return this.path_unlink(path).ret;
  }

  /** The second half of a rename. */
  override path_link(path: string, entry: Inode): number {
    if (this.entry(meant(path)) === wasi.ERRNO_ACCES) return wasi.ERRNO_ACCES;
    this.put(meant(path), entry);
    this.changed.add(entry);
    return 0;
  }

  wrote({ file }: OpenFile): void {
    this.changed.add(file);
  }

  /** Gives what the host wrote, and notes that and what it could not open. */
  finish(): WrittenFile[] {
    const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
    const files = [...this.entries].filter((pair): pair is [string, File] => pair[1] instanceof File);
    // Programs try one folder after another, which is no fault once the file is found.
    const found = new Set(files.map(([path]) => nameOf(path)));
    for (const [path, why] of this.missed) {
      if (found.has(nameOf(path))) continue;
      found.add(nameOf(path));
      const reach =
        'It reaches only its source’s folder, what lies below that, and files named in its arguments.';
      this.host.note('no-files', 'warning', `The host could not open ${path}${why}. ${reach}`);
    }
    const written = files
      .filter(([path, file]) => this.changed.has(file) && !path.startsWith('/dev/'))
      .map(([path, { data }]) => ({ name: keptName(path), byteLength: data.length, bytes: data.slice() }));
    const listed = written
      .slice(0, LISTED_FILES)
      .map(({ name, byteLength }) => `${name} (${formatBytes(byteLength)})`);
    const more = written.length > LISTED_FILES ? ` and ${written.length - LISTED_FILES} more` : '';
    if (listed.length > 0)
      this.host.note(
        'written-files',
        'info',
        `The host wrote ${listed.join(', ')}${more}. None of your files was changed.`,
      );
    return written;
  }
}
