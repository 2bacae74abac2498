/** Serves the built pages from an origin of their own, so that they get none of the privileges of `file:`. */
import { protocol } from 'electron';
import { readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { PAGES } from './paths';

const SCHEME = 'gridfold';
export const ORIGIN = `${SCHEME}://app`;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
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
  // Cross-origin isolation takes the step of performance.now() from 100 µs to 5 µs.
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
};

/** Must be called before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

async function respond(request: Request): Promise<Response> {
  const path = join(PAGES, new URL(request.url).pathname);
  const type = TYPES[extname(path)];
  const served = type && request.url.startsWith(`${ORIGIN}/`) && path.startsWith(PAGES + sep);
  const body = served && (await readFile(path).catch(() => undefined));
  if (!body) return new Response(null, { status: 404 });
  return new Response(body, { headers: { ...HEADERS, 'Content-Type': type } });
}

export function servePages(): void {
  protocol.handle(SCHEME, respond);
}
