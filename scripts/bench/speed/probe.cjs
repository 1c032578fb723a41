// Loaded into Electron's main process before the app, or before an empty window. It runs what the benchmark
// sends, and so needs no debugger, whose own start-up and memory would be measured too.
const { app, contentTracing } = require('electron');
const { monitorEventLoopDelay } = require('node:perf_hooks');

// The app would take this file's path for a repository's.
process.argv.splice(1, 2);

const delays = monitorEventLoopDelay({ resolution: 5 });
/** @type {Promise<Electron.WebContents>} */
const page = new Promise((resolve) => {
  app.once('browser-window-created', (_, { webContents }) => {
    webContents.once('dom-ready', () => resolve(webContents));
  });
});

/** @param {import('./driven-window').ProbeRequest} request */
async function handle(request) {
  switch (request.kind) {
    case 'page':
      return (await page).mainFrame.executeJavaScript(request.script);
    case 'type':
      return (await page).sendInputEvent({ type: 'char', keyCode: request.character });
    case 'watchDelays':
      delays.reset();
      return delays.enable();
    case 'longestDelay':
      delays.disable();
      return delays.max / 1e6;
    case 'startTrace':
      return contentTracing.startRecording({
        included_categories: request.categories,
        excluded_categories: ['*'],
      });
    case 'stopTrace':
      await contentTracing.stopRecording(request.path);
      return (await page).getOSProcessId();
  }
}

process.on(
  'message',
  (/** @type {{ id: number, request: import('./driven-window').ProbeRequest }} */ { id, request }) =>
    handle(request).then(
      (value) => process.send?.({ id, value }),
      (error) => process.send?.({ id, error: String(error) }),
    ),
);
process.on('disconnect', () => app.quit());
