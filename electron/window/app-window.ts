import { isDeepStrictEqual } from 'node:util';
import { app, type BrowserWindow, Menu, nativeTheme } from 'electron';
import { type WindowEvent, wires } from '../../core/api/bridge';
import { areas } from '../../core/api/channel';
import { keepBusy } from '../../core/api/idle';
import type { MenuBar, WindowState } from '../../core/api/window';
import { whyReadOnly } from '../../core/git/programs/restriction';
import type { Repository } from '../../core/git/repository';
import { hasCode, Refusal } from '../../core/schemas/refusal';
import { rememberRecent } from '../../core/settings/recent';
import { readSettings, settingsPath } from '../../core/settings/settings';
import { openRepository, refreshTrust, trustPath } from '../../core/settings/trust';
import { accessLogPath } from '../mcp/access-log';
import { createFrame, zoomFrame } from './frame';
import { log } from './log';
import { buildMenu } from './menu';
import { pollFile } from './poll-file';
import { Recovery } from './recovery';

const platform = process.platform === 'darwin' ? 'mac' : process.platform === 'win32' ? 'windows' : 'linux';

/** One window, and the repository that it shows. */
export class AppWindow {
  static readonly all = new Set<AppWindow>();

  readonly recovery: Recovery;
  visit = 0;
  repository: Repository | null = null;
  #pageDrawn = Promise.withResolvers<void>();
  #launched: Promise<void>;
  #launchFailure: Refusal | null = null;
  #leaving = new AbortController();
  #menu: Menu | null = null;

  constructor(
    opening?: Promise<Repository>,
    readonly frame: BrowserWindow = createFrame(),
  ) {
    this.recovery = new Recovery(frame);
    AppWindow.all.add(this);
    this.#launched = (async () => this.show((await opening) ?? null))().catch((error) =>
      this.#showFailure(error),
    );
    this.frame.on('focus', () => {
      this.#applyMenu();
      this.send({ kind: 'changed', areas });
    });
    this.frame.on('closed', () => {
      AppWindow.all.delete(this);
      this.#leaving.abort();
    });
  }

  static showing(repository: Repository): AppWindow | undefined {
    return [...AppWindow.all].find((window) => window.repository?.root === repository.root);
  }

  /** Brings forward the window that shows a path, or opens one. */
  static async reveal(path: string | undefined): Promise<AppWindow> {
    const opening = path ? openRepository(path) : undefined;
    const repository = await opening?.catch(() => null);
    const existing = repository ? AppWindow.showing(repository) : path ? undefined : [...AppWindow.all][0];
    const window = existing ?? new AppWindow(opening);
    window.focus();
    return window;
  }

  /** Aborts when the window closes or turns to another repository. */
  get leaving(): AbortSignal {
    return this.#leaving.signal;
  }

  focus(): void {
    if (this.frame.isMinimized()) this.frame.restore();
    this.frame.focus();
  }

  zoom(direction: 'in' | 'out' | 'reset'): void {
    zoomFrame(this.frame, direction);
  }

  send(event: WindowEvent): void {
    if (!this.frame.isDestroyed()) this.frame.webContents.send(wires.event, event);
  }

  /** Turns the window to a repository, or to the welcome page. */
  show(repository: Repository | null): void {
    if (this.frame.isDestroyed()) return;
    if (repository) rememberRecent(repository.root);
    this.#leaving.abort();
    this.#leaving = new AbortController();
    this.visit++;
    this.recovery.view = undefined;
    this.repository = repository;
    this.#launchFailure = null;
    void keepBusy(this.#watch(repository));
    this.sendState();
  }

  async state(): Promise<WindowState> {
    await this.#launched;
    const { repository, visit } = this;
    const settings = readSettings(repository);
    nativeTheme.themeSource = settings['appearance.theme'];
    return {
      visit,
      repository: repository && {
        id: repository.id,
        name: repository.name,
        root: repository.root,
        untrusted: repository.untrusted,
        readOnly: whyReadOnly(repository)?.toJSON() ?? null,
      },
      launchFailure: this.#launchFailure?.toJSON() ?? null,
      settings,
      platform,
      systemLocale: app.getLocale(),
    };
  }

  sendState(): void {
    this.state().then(
      (state) => this.send({ kind: 'state', state }),
      (error) => log('The state was not sent:', error),
    );
  }

  async refreshTrust(): Promise<void> {
    const { repository, leaving } = this;
    if (!repository) return;
    const refreshed = await refreshTrust(repository).catch((error) => {
      // It now names a program that cannot be switched off.
      if (hasCode(error, 'untrusted') && !leaving.aborted) this.#showFailure(error);
      return repository;
    });
    if (leaving.aborted || isDeepStrictEqual(refreshed, this.repository)) return;
    this.repository = refreshed;
    this.sendState();
    this.send({ kind: 'changed', areas });
  }

  setMenuBar(menuBar: MenuBar): void {
    this.#menu = buildMenu(menuBar, (id) => this.send({ kind: 'command', id }));
    this.#applyMenu();
  }

  /** The page has drawn its first status. */
  noteDrawn(): void {
    this.#pageDrawn.resolve();
  }

  #showFailure(error: unknown): void {
    this.show(null);
    this.#launchFailure = Refusal.from(error);
  }

  #applyMenu(): void {
    if (platform !== 'mac' && AppWindow.all.size > 1) this.frame.setMenu(this.#menu);
    else if (this.frame.isFocused() || AppWindow.all.size === 1) Menu.setApplicationMenu(this.#menu);
  }

  async #watch(repository: Repository | null): Promise<void> {
    const { leaving } = this;
    const ownFiles = repository ? [settingsPath(repository), trustPath(repository)] : [];
    for (const path of [settingsPath(null), ...ownFiles]) {
      pollFile(path, leaving, () => {
        this.sendState();
        void this.refreshTrust();
      });
    }
    if (!repository) return;
    pollFile(accessLogPath(repository), leaving, () => this.send({ kind: 'changed', areas: ['access'] }));
    // Starting a watch walks the whole tree, which would slow the first status down.
    this.#pageDrawn = Promise.withResolvers();
    leaving.addEventListener('abort', () => this.noteDrawn());
    await this.#pageDrawn.promise;
    const { watchRepository } = await import('./watch-repository');
    if (leaving.aborted) return;
    const stop = watchRepository(repository, async (changed) => {
      if (changed.includes('config')) await this.refreshTrust();
      this.send({ kind: 'changed', areas: changed });
    });
    leaving.addEventListener('abort', stop);
  }
}
