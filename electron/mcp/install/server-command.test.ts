import { expect, test } from 'vitest';
import { commandOfPackage } from './server-command';

test('on Windows an entry names the program itself, and needs no shell', () => {
  const execPath = 'D:\\项目 (副本)\\GitManager.exe';
  expect(
    commandOfPackage({ platform: 'win32', execPath, env: {} }, 'D:\\项目 (副本)\\resources\\app'),
  ).toEqual({
    command: execPath,
    args: ['D:\\项目 (副本)\\resources\\app\\out\\main\\cli.js'],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  });
});

test.each([
  ['/Applications', false],
  ['/Volumes/Work/Apps', false],
  ['/Volumes/GitManager 1', true],
  ['/private/var/folders/x/T/AppTranslocation/1F/d', true],
])('on macOS, an app in %s is temporary: %s', (folder, isTemporary) => {
  const contents = `${folder}/GitManager.app/Contents`;
  const system = { platform: 'darwin', execPath: `${contents}/MacOS/GitManager`, env: {} } as const;
  expect(commandOfPackage(system, `${contents}/Resources/app`)).toMatchObject({
    command: `${contents}/Resources/bin/gitmanager`,
    isTemporary,
  });
});

test("an AppImage's entry names its file and not its mount, and never another program's AppImage", () => {
  const env = { APPDIR: '/tmp/.mount_a', APPIMAGE: '/home/me/App.AppImage' };
  const commandIn = (folder: string) =>
    commandOfPackage(
      { platform: 'linux', execPath: `${folder}/gitmanager-app`, env },
      `${folder}/resources/app`,
    ).command;
  expect(commandIn('/tmp/.mount_a')).toBe('/home/me/App.AppImage');
  expect(commandIn('/opt/GitManager')).toBe('/opt/GitManager/gitmanager');
});
