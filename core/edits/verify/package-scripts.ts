import { dirname, join, posix } from 'node:path';
import type { Check, VerificationSetup } from '../../schemas/verification';
import { parsePackage, projectFolder, readPackage } from './project-folder';
import type { FileChange } from './scratch-copy';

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

/** The scripts that the checks run, directly or through each other. `packages` are the folders that have any. */
export function reachedScripts(root: string, checks: readonly Check[], packages: readonly string[]) {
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

/** The change with the working tree's scripts put back, if it alters them: a model may not choose a command. */
export function withTrustedScripts(root: string, change: FileChange): FileChange {
  if (posix.basename(change.path) !== 'package.json' || !change.bytes) return change;
  const text = new TextDecoder().decode(change.bytes);
  const edited = parsePackage(text);
  const scripts =
    parsePackage(projectFolder(dirname(join(root, change.path))).read('package.json'))?.scripts ?? {};
  if (!edited || JSON.stringify(edited.scripts) === JSON.stringify(scripts)) return change;
  const indent = /^[ \t]+/m.exec(text)?.[0];
  return {
    ...change,
    bytes: Buffer.from(`${JSON.stringify({ ...JSON.parse(text), scripts }, null, indent)}\n`),
  };
}
