const { app, BrowserWindow, Menu } = require('electron');

// The spell checker would download its dictionaries.
app.on('session-created', (session) => session.setSpellCheckerLanguages([]));
Menu.setApplicationMenu(null);
app
  .whenReady()
  .then(() => new BrowserWindow({ width: 1500, height: 900 }).loadURL('data:text/html,<main>Empty'));
