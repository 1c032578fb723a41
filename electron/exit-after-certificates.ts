import { createSecureContext } from 'node:tls';

// Import this beside any library that loads `node:tls`.
// Loading `node:tls` starts a thread that reads the root certificates, and Electron's Node aborts if the process
// ends before that thread does. Making a context waits for them.
process.once('exit', () => createSecureContext());
