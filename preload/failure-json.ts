import { Failure, messageOf } from '../core/profile/errors';

/** What `--json` prints where a command stops. `compiled` names the file of a message that names none itself. */
export function failureJson(error: unknown, compiled?: string): string {
  const { kind = 'device', diagnostics = [] } = error instanceof Failure ? error : {};
  const first = diagnostics.find(({ severity }) => severity === 'error');
  const place = first && { source: first.source ?? compiled, line: first.line };
  return `${JSON.stringify({ failure: { kind, message: messageOf(error), ...place } }, null, 2)}\n`;
}
