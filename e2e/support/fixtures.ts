import { fileURLToPath } from 'node:url';
import { _electron, test as base, type ElectronApplication, expect, type Page } from '@playwright/test';
import { withDisplay } from '../../scripts/setup/display.mjs';
import { ensureElectron } from '../../scripts/setup/electron.mjs';
import { Sandbox } from '../../testing/sandbox';

const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

/** The real window, driven as a person would. */
export class Window {
  constructor(
    readonly app: ElectronApplication,
    readonly page: Page,
  ) {}

  #pane(name: string) {
    return this.page.getByRole('region', { name, exact: true });
  }

  get changes() {
    return this.#pane('Changes');
  }

  get history() {
    return this.#pane('History');
  }

  get detail() {
    return this.#pane('Detail');
  }

  get assistant() {
    return this.#pane('Assistant');
  }

  get dialog() {
    return this.page.getByRole('dialog').last();
  }

  get notices() {
    return this.#pane('Notices');
  }

  /** Runs a command from the palette. */
  async command(title: string) {
    await this.page.keyboard.press('ControlOrMeta+K');
    await this.dialog.getByRole('combobox').fill(title);
    await this.dialog.getByRole('option', { name: title }).first().click();
  }

  /** Picks an item in the open menu, through its submenus. */
  async menu(...labels: (string | RegExp)[]) {
    for (const name of labels) {
      await this.page
        .getByRole('menuitem', { name })
        .or(this.page.getByRole('menuitemcheckbox', { name }))
        .last()
        .click();
    }
  }

  /** The system's folder chooser cannot be driven, so it is told what to answer. */
  async willChooseFolder(path: string) {
    await this.app.evaluate(({ dialog }, folder) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
    }, path);
  }

  async open(path: string) {
    await this.willChooseFolder(path);
    await this.page.keyboard.press('ControlOrMeta+O');
  }

  async resize(width: number, height: number) {
    const frame = await this.app.browserWindow(this.page);
    await frame.evaluate((window, size) => window.setSize(size.width, size.height), { width, height });
  }
}

export type Launch = (
  folder?: { root: string },
  options?: { env?: Record<string, string>; program?: string[] },
) => Promise<Window>;

export const test = base.extend<{ sandbox: Sandbox; launch: Launch }, { display: undefined }>({
  // On a shared display, another worker's window would take the focus, which closes menus.
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  display: [({}, use) => withDisplay(() => use(undefined)), { scope: 'worker', auto: true }],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  sandbox: async ({}, use) => {
    const sandbox = new Sandbox();
    await use(sandbox);
    sandbox.dispose();
  },

  launch: async ({ sandbox }, use, testInfo) => {
    const windows: Window[] = [];
    const pageErrors: string[] = [];
    await use(async (folder, { env, program = [ensureElectron(), projectRoot] } = {}) => {
      const app = await _electron.launch({
        executablePath: program[0],
        args: [
          ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
          '--disable-gpu',
          ...program.slice(1),
          ...(folder ? [folder.root] : []),
        ],
        env: { ...sandbox.env, ...env },
        colorScheme: null,
      });
      const page = await app.firstWindow();
      page.on('pageerror', (error) => pageErrors.push(error.stack ?? error.message));
      // The display's own pointer rests over the window, and a new layout would tell the page so, closing a submenu.
      await (await app.browserWindow(page)).evaluate((frame) => frame.setIgnoreMouseEvents(true));
      await page.locator('main').waitFor();
      const window = new Window(app, page);
      windows.push(window);
      return window;
    });
    for (const { app, page } of windows) {
      if (testInfo.status !== 'passed')
        await page.screenshot({ path: testInfo.outputPath('failed.png') }).catch(() => {});
      await app.close().catch(() => {});
    }
    expect(pageErrors).toEqual([]);
  },
});

export { expect };
