/**
 * Serves the built pages from an origin of their own, so that they get none of the privileges of `file:`. The same
 * origin serves what is too large for a message, or is needed in a worker: Clang, its cache, and users' files.
 */
import { protocol } from 'electron';
import { readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { limitMemory } from '../core/cuda/compiler/limits';
import { CompileCache } from './files/compile-cache';
import { answerHost, REACH_PATH } from './files/host-reach';
import { OFFERS_PATH, takeOffer } from './files/offers';
import { clangFolder, CONFIG_FOLDER, PAGES } from './paths';

const SCHEME = 'gridfold';
export const ORIGIN = `${SCHEME}://app`;

const CLANG_PATH = '/clang/';
const CLANG_MODULE = 'llvm.core.wasm';
const CACHE_PATH = '/cache/';

const POLICY = [
  "default-src 'none'",
  // Clang and a CUDA program's host are WebAssembly.
  "script-src 'self' 'wasm-unsafe-eval'",
  "connect-src 'self'",
  "worker-src 'self'",
  "style-src 'self'",
  // Svelte and D3 set style attributes, which can neither run code nor load anything under this policy.
  "style-src-attr 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const HEADERS = {
  'Content-Security-Policy': POLICY,
  'X-Content-Type-Options': 'nosniff',
  // Cross-origin isolation takes the step of performance.now() from 100 µs to 5 µs, and allows SharedArrayBuffer.
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
  '.wasm': 'application/wasm',
  '.tar': 'application/x-tar',
};

/** Must be called before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
}

const cache = new CompileCache(join(CONFIG_FOLDER, 'compile-cache'));

function answer(body: BodyInit | undefined, type = 'application/octet-stream'): Response {
  if (!body) return new Response(null, { status: 404 });
  return new Response(body, { headers: { ...HEADERS, 'Content-Type': type } });
}

async function fileIn(folder: string | undefined, name: string): Promise<Response> {
  const path = join(folder ?? '', name);
  const type = TYPES[extname(path)];
  const served = type && folder && path.startsWith(folder + sep);
  const bytes = served ? await readFile(path).catch(() => undefined) : undefined;
  if (bytes && name === CLANG_MODULE) limitMemory(bytes);
  return answer(bytes, type);
}

/** A miss is answered with 204, since Chromium logs a 404 as an error. */
async function useCache(request: Request, key: string): Promise<Response> {
  if (request.method === 'PUT') await cache.put(key, new Uint8Array(await request.arrayBuffer()));
  const entry = request.method === 'GET' && (await cache.get(key));
  return entry ? answer(entry) : new Response(null, { status: 204, headers: HEADERS });
}

async function respond(request: Request): Promise<Response> {
  if (!request.url.startsWith(`${ORIGIN}/`)) return answer(undefined);
  const { pathname } = new URL(request.url);
  if (pathname.startsWith(OFFERS_PATH)) return answer(takeOffer(pathname));
  if (pathname.startsWith(REACH_PATH)) return answer(await answerHost(new URL(request.url)));
  if (pathname.startsWith(CACHE_PATH)) return useCache(request, pathname.slice(CACHE_PATH.length));
  if (pathname.startsWith(CLANG_PATH)) return fileIn(clangFolder(), pathname.slice(CLANG_PATH.length));
  return fileIn(PAGES, pathname);
}

export function servePages(): void {
  protocol.handle(SCHEME, respond);
}
