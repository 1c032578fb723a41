import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { exitWithError, outputOf, projectRoot, readManifest, runStep } from '../setup/project.mjs';
import { libraries } from '../setup/system-packages.mjs';

const architecture = process.arch === 'x64' ? 'amd64' : process.arch;

/**
 * Debian 13 and Ubuntu 24.04 renamed these two. The new name comes first, since there `libasound2` can be satisfied by
 * a package that Electron cannot use.
 */
const renamed = ['libasound2', 'libgtk-3-0'];

/** @param {string} tree */
function controlFile(tree) {
  const { name, version, description } = readManifest();
  const depends = Object.values(libraries).map((each) =>
    renamed.includes(each) ? `${each}t64 | ${each}` : each,
  );
  return `Package: ${name}
Version: ${version.replace('-', '~')}
Architecture: ${architecture}
Maintainer: The GitManager contributors
Section: vcs
Priority: optional
Installed-Size: ${Number.parseInt(outputOf('du', ['-sk', '--apparent-size', tree]) ?? '0', 10)}
Depends: ${[...depends, 'xdg-utils'].join(', ')}
Recommends: git (>= 1:2.38)
Description: ${description}
`;
}

/**
 * Lays out the files as they will be installed.
 * @param {string} tree
 * @param {string} app
 */
function fillTree(tree, app) {
  /** @type {(from: string, to: string) => void} */
  const copy = (from, to) => cpSync(join(projectRoot, from), join(tree, to));
  cpSync(app, join(tree, 'opt/GitManager'), { recursive: true, verbatimSymlinks: true });
  copy('packaging/deb/apparmor-profile', 'opt/GitManager/resources/apparmor-profile');
  copy('packaging/deb/gitmanager.desktop', 'usr/share/applications/gitmanager.desktop');
  copy('LICENSE', 'usr/share/doc/gitmanager/copyright');
  copy('resources/icons/icon.svg', 'usr/share/icons/hicolor/scalable/apps/gitmanager.svg');
  for (const icon of readdirSync(join(projectRoot, 'resources/icons/linux')))
    copy(
      `resources/icons/linux/${icon}`,
      `usr/share/icons/hicolor/${basename(icon, '.png')}/apps/gitmanager.png`,
    );
  mkdirSync(join(tree, 'usr/bin'));
  symlinkSync('/opt/GitManager/gitmanager', join(tree, 'usr/bin/gitmanager'));
  for (const script of ['postinst', 'prerm']) copy(`packaging/deb/${script}`, `DEBIAN/${script}`);
  writeFileSync(join(tree, 'DEBIAN/control'), controlFile(tree));
  // The modes must not depend on the builder's umask.
  runStep('chmod', ['-R', 'u=rwX,go=rX,a-s', tree]);
  // Chromium uses this helper for its sandbox where it may not make user namespaces.
  chmodSync(join(tree, 'opt/GitManager/chrome-sandbox'), 0o4755);
}

/**
 * Packs the app's folder as a .deb beside it, and returns its path. electron-builder's own target needs a download of
 * fpm and a homepage.
 * @param {string} app
 */
export function buildDeb(app) {
  const deb = join(dirname(app), `GitManager-linux-${architecture}.deb`);
  const tree = mkdtempSync(`${deb}.`);
  fillTree(tree, app);
  const isBuilt = runStep('dpkg-deb', ['--root-owner-group', '-Zzstd', '-z9', '--build', tree, deb]);
  rmSync(tree, { recursive: true });
  return isBuilt ? deb : exitWithError('The deb was not built. It needs dpkg-deb 1.21.18 or later.');
}
