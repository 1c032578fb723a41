import type { ChildProcess } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { _electron, type ElectronApplication, expect, type Page } from '@playwright/test';
import { ensureElectron } from '../../scripts/setup/electron.mjs';
import { Sandbox } from '../../testing/sandbox';

type Environment = Record<string, string>;

const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

/** Starts the app in a process of its own. `program` is the executable and its first arguments. */
export function startApp(env: Environment, target?: string, program = [ensureElectron(), projectRoot]) {
  return _electron.launch({
    executablePath: program[0],
    args: [
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      '--disable-gpu',
      ...program.slice(1),
      ...(target ? [target] : []),
    ],
    env,
    colorScheme: null,
  });
}

/**
 * One running app for all of a worker's scenarios, since starting Electron costs more than most of them do. Each scenario
 * gets a new window and page, empty page storage, and its own environment, and with that its own settings folder.
 */
export class SharedApp {
  private constructor(
    readonly app: ElectronApplication,
    private readonly sandbox: Sandbox,
  ) {}

  static async start() {
    const sandbox = new Sandbox();
    const app = await startApp(sandbox.env, undefined, [ensureElectron(), '--process-per-site', projectRoot]);
    const first = await app.firstWindow();
    await first.locator('main').waitFor();
    const isKeeperOpen = app.waitForEvent('window');
    await app.evaluate(async ({ app, WebContentsView }, url) => {
      app.removeAllListeners('window-all-closed').on('window-all-closed', () => {});
      const children = new Set<ChildProcess>();
      process
        .getBuiltinModule('node:diagnostics_channel')
        .subscribe('child_process', (started) => children.add(started.process));
      // Electron would show such an error in a box that blocks the process, and the next scenario would hang.
      const errors: string[] = [];
      process.on('uncaughtException', (error) => errors.push(error.stack ?? String(error)));
      // A page in no window keeps the pages' process alive, and with it the code that V8 has compiled.
      const keeper = new WebContentsView();
      await keeper.webContents.loadURL(url);
      globalThis.forScenarios = { children, errors, keeper, env: { ...process.env } };
    }, first.url());
    await isKeeperOpen;
    const shared = new SharedApp(app, sandbox);
    await shared.reset();
    return shared;
  }

  /** Opens a window in the way that a second start of the app does. */
  async open(env: Environment, target = ''): Promise<Page> {
    const opened = this.app.waitForEvent('window');
    await this.app.evaluate(
      ({ app }, { env, path }) => {
        Object.assign(process.env, env);
        app.emit('second-instance', {}, [], '', { path });
      },
      { env, path: encodeURIComponent(target) },
    );
    // Playwright reports a window once it has seen its page arrive, and may have attached too late for that.
    const again = setTimeout(() => {
      console.warn('No window was reported, so its page is loaded again.');
      void this.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.reload());
    }, 15_000);
    return opened.finally(() => clearTimeout(again));
  }

  /**
   * Ends what a scenario left behind: its windows, its child processes, such as the code graph's, and its variables.
   * It fails if the main process has thrown an uncaught error since the last reset.
   */
  async reset() {
    const uncaught = await this.app.evaluate(async ({ BrowserWindow, session }) => {
      const { once } = process.getBuiltinModule('node:events');
      const { children, errors, env } = globalThis.forScenarios;
      for (const frame of BrowserWindow.getAllWindows()) frame.destroy();
      await session.defaultSession.clearStorageData({ storages: ['localstorage'] });
      for (const child of children) if (child.kill('SIGKILL')) await once(child, 'exit');
      children.clear();
      for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
      Object.assign(process.env, env);
      return errors.splice(0);
    });
    expect(uncaught).toEqual([]);
  }

  async stop() {
    await this.app.close();
    this.sandbox.dispose();
  }
}
