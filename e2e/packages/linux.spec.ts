import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { isOnPath, projectRoot } from '../../scripts/setup/project.mjs';
import { expect } from '../support/fixtures';
import { test } from '../support/model';
import { awkward, mainScenario, run } from './main-scenario';

test.describe.configure({ timeout: 600_000, mode: 'default' });

const isRoot = process.getuid() === 0;
let packages: string[];

test.beforeAll(async () => {
  test.setTimeout(600_000);
  const { stdout } = await run('npm', ['run', '--silent', 'package'], { cwd: projectRoot });
  packages = stdout.trim().split('\n');
});

/** Removing the deb takes out the MCP entries of `SUDO_USER`, who must not be the person who runs this test. */
function asRoot(...command: string[]) {
  const [program, ...args] = [...(isRoot ? [] : ['sudo', '-n']), 'env', 'SUDO_USER=nobody', ...command];
  return run(program, args, { cwd: '/' });
}

test('the tarball', async ({ sandbox, launch, model }) => {
  const folder = sandbox.folder(awkward);
  await run('tar', ['-xzf', packages[0]], { cwd: folder.root });
  const installed = {
    command: folder.path('GitManager/gitmanager'),
    program: [folder.path('GitManager/gitmanager-app')],
    licenses: folder.path('GitManager/resources/THIRD-PARTY-LICENSES.txt'),
  };
  await mainScenario(installed, { sandbox, launch, model });
});

test('the deb is installed, used by an ordinary user, and removed', async ({ sandbox }) => {
  test.skip(!isOnPath('dpkg'), 'This system does not use debs.');
  test.skip(!isRoot && spawnSync('sudo', ['-n', 'true']).status !== 0, 'Installing needs root.');
  test.skip(existsSync('/opt/GitManager'), 'It would replace the GitManager that is installed.');

  await asRoot('apt-get', 'install', '--yes', '--no-install-recommends', packages[1]);
  const listed = await run('dpkg', ['--listfiles', 'gitmanager'], { cwd: '/' });
  const files = listed.stdout.split('\n').filter((path) => /gitmanager/i.test(path));
  try {
    for (const size of ['16x16', '48x48', '256x256', 'scalable'])
      expect(files.filter((path) => path.includes(`/hicolor/${size}/`))).toHaveLength(1);
    const home = sandbox.folder('user').root;
    chmodSync(sandbox.root, 0o755);
    chmodSync(home, 0o777);
    const playwright = [process.execPath, join(projectRoot, 'node_modules/@playwright/test/cli.js'), 'test'];
    const asNobody = ['setpriv', '--reuid=nobody', '--regid=nogroup', '--clear-groups'];
    const [program, ...args] = [...(isRoot ? asNobody : []), ...playwright, `--output=${home}/results`];
    const env = { PATH: process.env.PATH, HOME: home, GITMANAGER_TEST_PACKAGES: 'installed' };
    const { stdout } = await run(program, args, { cwd: projectRoot, env }).catch((error) => ({
      stdout: `${error.stdout}${error.stderr}`,
    }));
    expect(stdout).toMatch(/^ *1 passed/m);
  } finally {
    await asRoot('apt-get', 'remove', '--yes', 'gitmanager');
  }
  const left = [...files, '/etc/apparmor.d/gitmanager', '/var/lib/dpkg/info/gitmanager.list'].filter((path) =>
    lstatSync(path, { throwIfNoEntry: false }),
  );
  expect(left).toEqual([]);
});
