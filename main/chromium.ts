import { app, Menu } from 'electron';
import { registerScheme, servePages } from './protocol';
import { lockDown } from './security';

/**
 * Sets Chromium up and calls `onReady` once it can open pages. Electron is ready only after the entry module
 * has finished loading, so that module must not await the readiness itself.
 */
export function startChromium(switches: string[], dataFolder: string, onReady: () => void): void {
  for (const text of switches) {
    const [name = '', value] = text.slice(2).split('=');
    // A switch that the user typed wins.
    if (!app.commandLine.hasSwitch(name)) app.commandLine.appendSwitch(name, value);
  }
  // Electron 41 turns this on for every page, which silently undoes cross-origin isolation.
  app.commandLine.appendSwitch('blink-settings', 'allowUniversalAccessFromFileURLs=false');
  // No name resolves, which also covers what bypasses the session: WebRTC and DNS prefetching.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.setPath('sessionData', dataFolder);
  app.disableDomainBlockingFor3DAPIs();
  Menu.setApplicationMenu(null);
  registerScheme();
  app.once('ready', () => {
    lockDown();
    servePages();
    onReady();
  });
}
