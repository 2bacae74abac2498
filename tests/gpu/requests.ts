/** Users' kernels, asked for as on the command line. */
import { parseCommandLine, runRequestOf } from '../../core/options';
import { parametersOf, splitMeasure } from '../../core/profile/request';

export function parsed(command, code, options, files) {
  const line = parseCommandLine([command, 'k.wgsl', ...options.split(' ').filter(Boolean)]);
  const contents = { 'k.wgsl': code, ...files };
  return [line, (path) => new Uint8Array(Buffer.from(contents[path]))];
}

export const request = (code, options = '', files = {}) =>
  parametersOf(runRequestOf(...parsed('run', code, options, files)));

/** A request, from a target's fields and a measure's in one object. */
export function asked(fields) {
  const { rest: target, measure } = splitMeasure(fields);
  return { target, measure };
}

export const noteOf = ({ notes }, id) => notes.find((note) => note.id === id)?.message;
