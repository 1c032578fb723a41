import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { getNodeValue } from 'jsonc-parser';
import { z } from 'zod';
import { type ClientStatus, type McpClient, mcpClientSchema } from '../../../core/schemas/mcp';
import { msg } from '../../../core/schemas/message';
import { Refusal } from '../../../core/schemas/refusal';
import { homeFolder } from '../../../core/settings/home';
import { storedFile } from '../../../core/settings/stored-file';
import { openClientFile } from './client-file';
import { clients } from './clients';
import { nodeAt, removeProperty, setProperty } from './json-text';
import { findServerCommand, type ServerCommand } from './server-command';

const entryName = 'gitmanager';
const entrySchema = z.object({
  command: z.string().catch(''),
  args: z.array(z.string()).catch([]),
  env: z.record(z.string(), z.unknown()).catch({}),
});
/** GitManager's entry in a client's list of MCP servers. */
type Entry = z.infer<typeof entrySchema>;

/** The files that had no list of servers before ours, so that uninstalling gives them back as they were. */
function addedSections() {
  const schema = z.object({ addedSections: z.array(z.string()) });
  return storedFile(join(homeFolder(), 'mcp-clients.json'), {
    version: 1,
    schema,
    initial: { addedSections: [] },
  });
}

function readEntry(client: McpClient) {
  const { file, section } = clients[client];
  const path = file();
  const { text, save } = openClientFile(path, section);
  const node = nodeAt(text, [section, entryName]);
  const entry = node && entrySchema.safeParse(getNodeValue(node)).data;
  const roots = entry?.args.filter((_, index) => entry.args[index - 1] === '--repo') ?? [];
  return { path, section, text, save, entry, roots };
}

function serveArguments(roots: readonly string[]): string[] {
  return ['mcp', ...(roots.length > 1 ? ['--adapt'] : []), ...roots.flatMap((root) => ['--repo', root])];
}

function entryFor(
  { command, args, env, isTemporary }: ServerCommand,
  roots: readonly string[],
  ownEnv: Entry['env'] = {},
) {
  if (isTemporary) {
    throw new Refusal(
      'invalid_state',
      msg`GitManager is running from a place that will not be there later.`,
      msg`Move it to Applications, and open it from there.`,
    );
  }
  const entry = { command, args: [...args, ...serveArguments(roots)] };
  const expanded = [entry.command, ...entry.args].find((text) => /\$\{.*\}/.test(text));
  if (expanded) {
    throw new Refusal(
      'invalid_argument',
      msg`A client would take part of ${expanded} for a variable.`,
      msg`Rename that folder, then try again.`,
    );
  }
  const merged = { ...ownEnv, ...env };
  return Object.keys(merged).length > 0 ? { ...entry, env: merged } : entry;
}

/** Compares the script where there is one, since the path of Node can differ from one shell to the next. */
function startsThisCopy(entry: Entry, { command, args }: ServerCommand): boolean {
  return args.length > 0 ? entry.args[0] === args[0] : entry.command === command;
}

function statusOf(client: McpClient, serverCommand: ServerCommand): ClientStatus {
  const facts = { client, name: clients[client].name, file: clients[client].file() };
  try {
    const { entry, roots } = readEntry(client);
    const works =
      entry &&
      startsThisCopy(entry, serverCommand) &&
      (entry.command === 'node' || existsSync(entry.command));
    return {
      ...facts,
      state: works ? 'installed' : entry ? 'outdated' : 'absent',
      repositories: roots,
      failure: null,
    };
  } catch (error) {
    return { ...facts, state: 'unreadable', repositories: [], failure: Refusal.from(error).toJSON() };
  }
}

export async function listClients(): Promise<ClientStatus[]> {
  const serverCommand = await findServerCommand();
  return mcpClientSchema.options.map((client) => statusOf(client, serverCommand));
}

/** Adds repositories to our entry, and points it at this GitManager. What the user added to the entry stays. */
export async function install(client: McpClient, added: readonly string[]): Promise<ClientStatus> {
  const serverCommand = await findServerCommand();
  const { path, section, text, save, entry, roots } = readEntry(client);
  const wanted = {
    ...clients[client].fields,
    ...entryFor(serverCommand, [...new Set([...roots, ...added])], entry?.env),
  };
  if (entry) {
    const current: Record<string, unknown> = { ...clients[client].fields, ...entry };
    const changes = Object.entries(wanted).filter(
      ([name, value]) => !isDeepStrictEqual(current[name], value),
    );
    save(
      changes.reduce((edited, [name, value]) => setProperty(edited, [section, entryName], name, value), text),
    );
  } else if (nodeAt(text, [section])) {
    save(setProperty(text, [section], entryName, wanted));
  } else {
    addedSections().update(({ addedSections }) => ({
      addedSections: [...new Set([...addedSections, path])],
    }));
    save(setProperty(text, [], section, { [entryName]: wanted }));
  }
  return statusOf(client, serverCommand);
}

function removeEntry(client: McpClient): void {
  const { path, section, text, save } = readEntry(client);
  const removed = removeProperty(text, [section], entryName);
  const wasAdded = addedSections().read().addedSections.includes(path);
  const isBare = nodeAt(removed, [section])?.length === '{}'.length;
  save(wasAdded && isBare ? removeProperty(removed, [], section) : removed);
  if (wasAdded)
    addedSections().update(({ addedSections }) => ({
      addedSections: addedSections.filter((other) => other !== path),
    }));
}

/** Takes these repositories out of our entry. With none named, or none left, the entry goes. */
export async function uninstall(client: McpClient, removed?: readonly string[]): Promise<ClientStatus> {
  const serverCommand = await findServerCommand();
  const { section, text, save, entry, roots } = readEntry(client);
  const left = removed ? roots.filter((root) => !removed.includes(root)) : [];
  if (removed && left.length === roots.length) return statusOf(client, serverCommand);
  if (!entry || left.length === 0) removeEntry(client);
  else {
    const args = [...entry.args.slice(0, entry.args.indexOf('mcp')), ...serveArguments(left)];
    save(setProperty(text, [section, entryName], 'args', args));
  }
  return statusOf(client, serverCommand);
}

/** For an uninstaller: removes each entry that starts this copy of GitManager, and leaves another copy's. */
export async function uninstallEverywhere(): Promise<ClientStatus[]> {
  for (const { client, state } of await listClients()) if (state === 'installed') removeEntry(client);
  return listClients();
}

/** An entry to paste into a client's settings. */
export async function snippet(
  roots: readonly string[],
  client: McpClient = 'claude-desktop',
): Promise<string> {
  const { section, fields } = clients[client];
  return JSON.stringify(
    { [section]: { [entryName]: { ...fields, ...entryFor(await findServerCommand(), roots) } } },
    null,
    2,
  );
}
