import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { sandbox } from './isolate';

/** No service folders, so the bus starts nothing by itself. */
function busConfiguration(address: string): string {
  const policy = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>';
  return `<busconfig><listen>${address}</listen><policy context="default">${policy}</policy></busconfig>`;
}

function untilTestEnds<Child extends ChildProcess>(child: Child): Child {
  onTestFinished(() => void child.kill());
  return child;
}

/** A real, unlocked GNOME Keyring on a bus of its own, in the sandbox. Gives the variables that reach it. */
export async function startKeyring() {
  const folder = sandbox.folder('bus');
  const address = `unix:path=${join(folder.root, 'socket')}`;
  const variables = { DBUS_SESSION_BUS_ADDRESS: address };
  const env = { ...sandbox.env, ...variables, XDG_RUNTIME_DIR: folder.root };
  folder.write({ 'bus.conf': busConfiguration(address) });

  const busArgs = [`--config-file=${folder.path('bus.conf')}`, '--nofork', '--print-address'];
  await once(untilTestEnds(spawn('dbus-daemon', busArgs, { env })).stdout, 'data');
  const keyringArgs = ['--foreground', '--unlock', '--components=secrets'];
  untilTestEnds(spawn('gnome-keyring-daemon', keyringArgs, { env })).stdin.end('password');

  const ping = [
    '--dest=org.freedesktop.secrets',
    '/org/freedesktop/secrets',
    'org.freedesktop.DBus.Peer.Ping',
  ];
  await vi.waitUntil(() => spawnSync('dbus-send', ['--print-reply', ...ping], { env }).status === 0, 30_000);
  return variables;
}
