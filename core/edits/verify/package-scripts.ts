import { dirname, join, posix } from 'node:path';
import type { CheckCommand, VerificationSetup } from '../../schemas/verification';
import { parsePackage, readPackage } from './project-folder';
import type { FileWrite } from './scratch-copy';

const runsScripts = /\b(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all|turbo|lerna|nx|concurrently)\b|node --run/;
const runsInWorkspaces =
  /\s(?:--workspaces?|-ws?|-r|--recursive|--filter|workspaces?)\b|\b(?:turbo|lerna|nx)\b/;

function namesScript(command: string, script: string): boolean {
  if (!runsScripts.test(command)) return false;
  return command.split(/[\s"';&|()]+|\bnpm:/).some((word) => {
    const isPattern = word.includes(':*') && script.startsWith(word.slice(0, word.indexOf('*')));
    return isPattern || [word, `pre${word}`, `post${word}`].includes(script);
  });
}

/**
 * Returns the package scripts that the checks run, directly or through other scripts. `packages` lists the
 * folders that have a `package.json`.
 */
export function reachedScripts(root: string, checks: readonly CheckCommand[], packages: readonly string[]) {
  const reached = new Map<string, string>();
  const follow = (command: string, from: string) => {
    for (const folder of runsInWorkspaces.test(command) ? packages : [from]) {
      for (const [script, body] of Object.entries(readPackage(join(root, folder))?.scripts ?? {})) {
        const name = folder ? `${folder}: ${script}` : script;
        if (reached.has(name) || !namesScript(command, script)) continue;
        reached.set(name, body);
        follow(body, folder);
      }
    }
  };
  for (const { command, folder } of checks) follow(command, folder);
  return [...reached].map(([name, command]): VerificationSetup['scripts'][number] => ({ name, command }));
}

function scriptsOf(root: string, { path, bytes }: FileWrite) {
  if (posix.basename(path).toLowerCase() !== 'package.json' || !bytes) return null;
  const text = new TextDecoder().decode(bytes);
  const edited = parsePackage(text)?.scripts;
  if (!edited) return null;
  const trusted = readPackage(dirname(join(root, path)))?.scripts ?? {};
  const changed = Object.keys({ ...trusted, ...edited }).filter((name) => trusted[name] !== edited[name]);
  return changed.length > 0 ? { text, trusted, changed } : null;
}

/**
 * Restores the working tree's scripts in an edited `package.json`, because a model must not choose the
 * commands that run.
 */
export function withTrustedScripts(root: string, change: FileWrite): FileWrite {
  const scripts = scriptsOf(root, change);
  if (!scripts) return change;
  const indent = /^[ \t]+/m.exec(scripts.text)?.[0];
  const manifest = { ...JSON.parse(scripts.text), scripts: scripts.trusted };
  return { ...change, bytes: Buffer.from(`${JSON.stringify(manifest, null, indent)}\n`) };
}

/** Checks whether an edit changes a script that the checks use. The new script has not been run. */
export function changesCheckScript(
  root: string,
  { checks, scripts }: VerificationSetup,
  change: FileWrite,
): boolean {
  const commands = [...checks, ...scripts].map(({ command }) => command);
  const changed = scriptsOf(root, change)?.changed ?? [];
  return changed.some((script) => commands.some((command) => namesScript(command, script)));
}
