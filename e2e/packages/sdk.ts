import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from '../../testing/sandbox';
import { sdkUser, startScript } from '../../testing/sdk';
import { expect } from '../support/fixtures';

/** Runs a script on the SDK of an installed npm package. It ends without closing the repository. */
export async function checkSdk(sandbox: Sandbox, packageFolder: string) {
  const project = sandbox.repository('for the SDK');
  project.commit('Add', { 'price.ts': 'export function price() {}\n' });
  const user = sdkUser(sandbox, packageFolder).write({
    'script.mjs': `
      import { open } from 'gitmanager/sdk';
      const { symbols } = await (await open()).call('review_changes', { rev: 'HEAD' });
      console.log(symbols[0].name);`,
  });
  const { ended } = startScript(user.path('script.mjs'), project);
  expect(await ended).toEqual({ code: 0, stdout: 'price\n', stderr: '' });
  const example = startScript(join(packageFolder, 'sdk/examples/check-callers.mjs'), project, ['HEAD']);
  expect(await example.ended).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(existsSync(join(packageFolder, 'out/main/sdk.d.ts'))).toBe(true);
}
