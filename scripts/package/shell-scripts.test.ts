import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { normalize } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { needs } from '../../testing/needs';

const echo = 'printf "%s\\n" "node=$ELECTRON_RUN_AS_NODE" "unsandboxed=$ELECTRON_DISABLE_SANDBOX" "$@"';

function linesOf(program: string, args: string[], env = {}) {
  needs('posix');
  const options = {
    env: { ...sandbox.env, ELECTRON_DISABLE_SANDBOX: '', ...env },
    encoding: 'utf8',
  } as const;
  return execFileSync(program, args, options).trimEnd().split('\n');
}

test.each([
  ['Linux', 'gitmanager', 'gitmanager-app', 'resources'],
  ['macOS', 'Contents/Resources/bin/gitmanager', 'Contents/MacOS/GitManager', 'Contents/Resources'],
])("the command finds the app in %s's layout, through a link", (_, command, program, resources) => {
  const app = sandbox.folder('应用 (副本)');
  app.script(program, echo);
  cpSync('packaging/gitmanager.sh', app.path(command));
  const link = sandbox.folder('bin').path('gitmanager');
  symlinkSync(app.path(command), link);
  const [node, unsandboxed, , script, ...args] = linesOf(link, ['mcp', '--repo', 'a $b *']);
  expect([node, unsandboxed, ...args]).toEqual(['node=1', 'unsandboxed=', 'mcp', '--repo', 'a $b *']);
  expect(normalize(script)).toBe(app.path(`${resources}/app/out/main/cli.js`));
  const fromAppImage = linesOf(link, ['--no-sandbox', 'mcp']);
  expect([fromAppImage[1], ...fromAppImage.slice(4)]).toEqual(['unsandboxed=1', 'mcp']);
});

test('removing the deb uninstalls the MCP entries of the person who ran sudo and the AppArmor profile, and an upgrade does not', () => {
  const bin = sandbox.folder('bin');
  bin.script('runuser', `echo "$*" >> "${bin.path('calls')}"; exit 1`);
  bin.script('apparmor_parser', 'exit 1');
  const profile = 'etc/apparmor.d/gitmanager';
  const system = sandbox.folder('system').write({ [profile]: '' });
  const env = { PATH: `${bin.root}:${process.env.PATH}`, SUDO_USER: 'mei', DPKG_ROOT: system.root };
  for (const runStep of ['upgrade', 'remove']) {
    linesOf('packaging/deb/prerm', [runStep], env);
    expect(existsSync(system.path(profile))).toBe(runStep === 'upgrade');
  }
  expect(bin.read('calls')).toBe('--login mei --command /opt/GitManager/gitmanager mcp uninstall --all\n');
});
