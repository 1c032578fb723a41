import { afterEach, beforeEach } from 'vitest';
import { Sandbox } from './sandbox';

/** The running unit test's own sandbox. `process.env` points into it. */
export let sandbox: Sandbox;

const outerEnvironment = { ...process.env };

function replaceEnvironment(environment: NodeJS.ProcessEnv) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, environment);
}

beforeEach(() => {
  sandbox = new Sandbox();
  replaceEnvironment(sandbox.env);
});

afterEach(() => {
  replaceEnvironment(outerEnvironment);
  sandbox.dispose();
});
