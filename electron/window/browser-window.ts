import '../../core/schemas/zod-without-eval';
import { join } from 'node:path';
import { app, BrowserWindow, nativeTheme, screen } from 'electron';
import { z } from 'zod';
import { homeFolder } from '../../core/settings/home';
import { storedFile } from '../../core/settings/stored-file';
import icon from '../../resources/icons/window.png?asset';
import { log } from './log';
import { builtFile, pageUrl } from './page';

const placementSchema = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }).optional(),
  maximized: z.boolean(),
  zoom: z.number(),
});

const cascadeStep = 28;
const zoomLevels = { step: 0.5, min: -3, max: 5 };

function placementFile() {
  const format = { version: 1, schema: placementSchema, initial: { maximized: false, zoom: 0 } };
  return storedFile(join(homeFolder(), 'placement.json'), format);
}

/** The last window's position and size, moved onto a display that exists. */
function startingBounds(saved: Electron.Rectangle | undefined) {
  const area = (saved ? screen.getDisplayMatching(saved) : screen.getPrimaryDisplay()).workArea;
  const width = Math.min(saved?.width ?? 1500, area.width);
  const height = Math.min(saved?.height ?? 900, area.height);
  if (!saved) return { width, height };
  const offset = BrowserWindow.getAllWindows().length * cascadeStep;
  const x = Math.max(area.x, Math.min(saved.x + offset, area.x + area.width - width));
  const y = Math.max(area.y, Math.min(saved.y + offset, area.y + area.height - height));
  return { x, y, width, height };
}

/** Creates a sandboxed native window that shows our page. */
export function createBrowserWindow(): BrowserWindow {
  const { bounds, maximized, zoom } = placementFile().read();
  const browserWindow = new BrowserWindow({
    ...startingBounds(bounds),
    minWidth: 900,
    minHeight: 560,
    title: 'GitManager',
    // Decoding the installer's large icon would take as long as creating the window.
    icon,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#15171c' : '#ffffff',
    webPreferences: {
      preload: builtFile('preload', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
      devTools: !app.isPackaged,
    },
  });
  if (maximized) browserWindow.maximize();
  const { webContents } = browserWindow;
  webContents.on('did-finish-load', () => webContents.setZoomLevel(zoom));
  browserWindow.on('close', () => {
    const placement = {
      bounds: browserWindow.getNormalBounds(),
      maximized: browserWindow.isMaximized(),
      zoom: webContents.getZoomLevel(),
    };
    try {
      placementFile().update(() => placement);
    } catch (error) {
      log('The window placement was not saved:', error);
    }
  });
  void browserWindow.loadURL(pageUrl);
  return browserWindow;
}

export function changeZoom({ webContents }: BrowserWindow, direction: 'in' | 'out' | 'reset'): void {
  const { step, min, max } = zoomLevels;
  const level = direction === 'reset' ? 0 : webContents.getZoomLevel() + (direction === 'in' ? step : -step);
  webContents.setZoomLevel(Math.max(min, Math.min(max, level)));
}
