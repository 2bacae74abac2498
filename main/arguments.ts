/** Electron is given its own switches and Gridfold's arguments on one command line. */
import { parseCommandLine, type CommandLine } from '../core/options';

const CHROMIUM_SWITCH =
  /^(--(enable|disable|use|ozone|inspect|remote-debugging|log|gtk|force(?=[-_]))\b|--force_|--(no-sandbox|no-zygote|ignore-gpu-blocklist|user-data-dir|js-flags|lang|password-store)\b|-psn_)/;

/**
 * On Windows, Electron quits at an argument that looks like an address, such as main:64, unless it follows `--`, so
 * the launchers put one before all of Gridfold's. What follows a later `--` is a CUDA program's own.
 */
function sortWords(argv: string[], hasAppPath: boolean): { chromium: string[]; gridfold: string[] } {
  const chromium: string[] = [];
  const own: string[] = [];
  const first = Number(hasAppPath);
  for (const word of argv.slice(1)) {
    const isProgramsOwn = own.includes('--', first + 1);
    (!isProgramsOwn && CHROMIUM_SWITCH.test(word) ? chromium : own).push(word);
  }
  return { chromium, gridfold: own.slice(first + Number(own[first] === '--')) };
}

/** The switches that were typed for Chromium itself. */
export function chromiumSwitches(argv: string[], hasAppPath = Boolean(process.defaultApp)): string[] {
  return sortWords(argv, hasAppPath).chromium;
}

/** It answers even for a command line that cannot be parsed. */
export function asksForJson(argv: string[], hasAppPath = Boolean(process.defaultApp)): boolean {
  return sortWords(argv, hasAppPath).gridfold.find((word) => word === '--json' || word === '--') === '--json';
}

/** `hasAppPath` is true where Electron is told which app to run, as it is until the app is packaged. */
export function readCommandLine(argv: string[], hasAppPath: boolean): CommandLine {
  return parseCommandLine(sortWords(argv, hasAppPath).gridfold);
}
