// `npm start`: builds if needed, and runs the command line, which opens the window by default.
await import('./build.mjs');
// npm runs scripts in the project's folder, but a relative path means the folder it was typed in.
process.chdir(process.env.INIT_CWD ?? '.');
await import('./gitmanager.mjs');

export {};
