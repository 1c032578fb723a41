const { app, BrowserWindow, Menu } = require('electron');

Menu.setApplicationMenu(null);
app
  .whenReady()
  .then(() => new BrowserWindow({ width: 1500, height: 900 }).loadURL('data:text/html,<main>Empty'));
