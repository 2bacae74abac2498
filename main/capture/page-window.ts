/** The window of a page that is not Gridfold's: sandboxed, with no bridge, permissions, downloads or other addresses. */
import { BrowserWindow, Menu, screen, session, type Rectangle } from 'electron';
import { ICON } from '../paths';
import { refusePrivileges, SAFE_PREFERENCES } from '../security';

const HIDDEN_SIZE = { width: 1024, height: 768 };

const NETWORK_ERRORS: Record<string, string> = {
  ERR_CONNECTION_REFUSED: 'nothing answers at that address. Is its server running?',
  ERR_NAME_NOT_RESOLVED: 'there is no host of that name. Check the address.',
  ERR_INTERNET_DISCONNECTED: 'this computer is offline.',
  ERR_CONNECTION_TIMED_OUT: 'its server did not answer in time.',
  ERR_UNSAFE_PORT: 'browsers refuse that port. Serve the page on another.',
  ERR_SSL_PROTOCOL_ERROR: 'its server does not speak https. Try http.',
  ERR_ABORTED: 'it is not a page that can be shown.',
  ERR_FAILED: 'it is not a page that can be shown.',
};

export interface PageListener {
  /** A sentence that follows "did not load:". */
  onLoadFailure(cause: string): void;
  onRefused(url: string): void;
  onError(message: string): void;
  onCrash(reason: string): void;
}

function causeOf(code: string): string {
  return (
    NETWORK_ERRORS[code] ??
    (code.startsWith('ERR_CERT') ? `its certificate is not trusted (${code}).` : `${code}.`)
  );
}

/** The page may move within its site, or from http to https there. */
function isSameSite(given: URL, url: string): boolean {
  const next = URL.parse(url);
  const isUpgrade = given.protocol === 'http:' && next?.protocol === 'https:';
  return next?.host === given.host && (next.protocol === given.protocol || isUpgrade);
}

/** Where the page leaves the controls at the top of Gridfold's window in view. */
function lowerLeft(): Rectangle {
  const room = screen.getPrimaryDisplay().workArea;
  const [width, height] = [Math.round(0.6 * room.width), Math.round(0.66 * room.height)];
  return { x: room.x, y: room.y + room.height - height, width, height };
}

export function createPageWindow(visible: boolean): BrowserWindow {
  refusePrivileges(() => false);
  // On macOS, copying and pasting work only through a menu.
  const view = { label: 'View', submenu: [{ role: 'reload' as const }, { role: 'close' as const }] };
  if (visible) Menu.setApplicationMenu(Menu.buildFromTemplate([{ role: 'editMenu' }, view]));
  return new BrowserWindow({
    autoHideMenuBar: true,
    show: visible,
    ...(visible ? lowerLeft() : HIDDEN_SIZE),
    icon: ICON,
    webPreferences: {
      ...SAFE_PREFERENCES,
      offscreen: !visible,
      disableDialogs: !visible,
      backgroundThrottling: false,
    },
  });
}

export function loadPage(window: BrowserWindow, url: string, listener: PageListener): void {
  const page = window.webContents;
  const given = new URL(url);
  let hasCommitted = false;
  const keepToSite = (event: Electron.Event<{ url: string; isMainFrame: boolean }>): void => {
    if (!event.isMainFrame || isSameSite(given, event.url)) return;
    event.preventDefault();
    if (hasCommitted) listener.onRefused(event.url);
    else
      listener.onLoadFailure(
        `it leads to ${event.url.slice(0, 300)}. To capture that page, give its address.`,
      );
  };
  page.on('will-frame-navigate', keepToSite);
  page.on('will-redirect', keepToSite);
  page.setWindowOpenHandler(({ url }) => (listener.onRefused(url), { action: 'deny' }));
  page.on('will-prevent-unload', (event) => event.preventDefault());
  // Electron would otherwise sign in with the user's first certificate.
  page.on('select-client-certificate', (event, _url, _list, choose) => {
    event.preventDefault();
    (choose as () => void)();
  });
  // The title says whose window this is, whatever the page calls itself.
  window.on('page-title-updated', (event) => event.preventDefault());

  page.on('did-navigate', (_, __, status, text) => {
    if (!hasCommitted && status >= 400)
      listener.onLoadFailure(`its server answered ${`${status} ${text}`.trim()}.`);
    hasCommitted = true;
  });
  page.on('console-message', ({ level, message }) => level === 'error' && listener.onError(message));
  page.on('render-process-gone', (_, { reason }) => listener.onCrash(reason));
  page.loadURL(url).catch(({ code }) => hasCommitted || listener.onLoadFailure(causeOf(String(code))));
}

/**
 * Gives a function that says whether the page has waited on the network since it was last called. A stream of events
 * never ends, and does not count.
 */
export function watchRequests(): () => boolean {
  const { webRequest } = session.defaultSession;
  const filter = { urls: ['http://*/*', 'https://*/*'] };
  const open = new Set<number>();
  let hasBegun = false;
  webRequest.onSendHeaders(filter, ({ id }) => {
    open.add(id);
    hasBegun = true;
  });
  webRequest.onResponseStarted(filter, ({ id, responseHeaders = {} }) => {
    if (
      Object.values(responseHeaders)
        .flat()
        .some((value) => value.startsWith('text/event-stream'))
    )
      open.delete(id);
  });
  webRequest.onCompleted(filter, ({ id }) => open.delete(id));
  webRequest.onErrorOccurred(filter, ({ id }) => open.delete(id));
  return () => {
    const wasBusy = hasBegun || open.size > 0;
    hasBegun = false;
    return wasBusy;
  };
}
