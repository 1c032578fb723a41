import { readdir } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { listIgnoredFiles, listWorkingFiles } from '../git/commands/working-files';
import type { Repository } from '../git/repository';
import { decode } from '../reader/decode';
import { readFileBytes } from '../reader/file-bytes';
import { maskSecrets, secretMask } from '../reader/masking/masking';
import { loadPolicy } from '../reader/policy/policy';
import type { EditReport } from '../schemas/edit';
import { shortenLog } from '../schemas/text';
import type { CheckResult, VerificationSetup } from '../schemas/verification';
import { readSettings } from '../settings/settings';
import { failedChecks } from './check-batches';
import { readStoredEdit } from './stored-edit';

const longestLog = 8000;
const maxWithheldFiles = 200;
const largestWithheldBytes = 256 * 1024;
/** Shorter values, such as `true` or a port number, are too common in a log to mask. */
const shortestWithheld = 8;

/** Lists the files in the linked folders. Git lists an ignored folder only as a whole. */
async function linkedFiles(
  { root }: Repository,
  { links, virtualEnv }: VerificationSetup,
): Promise<string[]> {
  const own = links.filter((link) => link !== virtualEnv && !/(?:^|\/)(?:node_modules|\.yarn)\b/.test(link));
  const listings = own.map(async (link) => {
    const names = await readdir(join(root, link), { recursive: true }).catch(() => []);
    return names.map((name) => `${link}/${name.replaceAll(sep, '/')}`);
  });
  return (await Promise.all(listings)).flat();
}

/**
 * Returns the lines of the withheld files, and the values on those lines. A check may print them in a form
 * that no secret pattern recognizes.
 */
async function withheldTexts(
  repository: Repository,
  setup: VerificationSetup,
  signal?: AbortSignal,
): Promise<string[]> {
  const [{ withholds }, ...listings] = await Promise.all([
    loadPolicy(repository, [], signal),
    listWorkingFiles(repository, { signal }),
    listIgnoredFiles(repository, { signal }),
    linkedFiles(repository, setup),
  ]);
  const texts = new Set<string>();
  // A large denied folder must not crowd out `.env`.
  const { secret = [], denied = [] } = Object.groupBy(listings.flat(), (path) => withholds(path) ?? 'shared');
  for (const path of [...secret, ...denied].slice(0, maxWithheldFiles)) {
    const limits = { maxBytes: largestWithheldBytes, signal };
    // A file behind a symbolic link is refused, and so skipped.
    const found = await readFileBytes(repository, { path }, limits).catch(() => signal?.throwIfAborted());
    for (const line of (found?.kind === 'bytes' && decode(found.bytes)?.text.split('\n')) || []) {
      const value = line.slice(line.search(/[=:]/) + 1).trim();
      texts.add(line.trim()).add(value.replace(/^["']|["'],?$/g, ''));
    }
  }
  return [...texts]
    .filter(({ length }) => length >= shortestWithheld)
    .sort((one, other) => other.length - one.length);
}

/** Joins the logs of failed checks, without secrets or the lines of withheld files, at a length for a model. */
export async function failureLog(
  repository: Repository,
  setup: VerificationSetup,
  failed: readonly CheckResult[],
  signal?: AbortSignal,
): Promise<string> {
  if (failed.length === 0) return '';
  const withheld = await withheldTexts(repository, setup, signal);
  const logs = failed.map(({ command, state, log, newFailures }) => {
    const news =
      newFailures.length > 0 ? ['It fails without the edit too. New with it:', ...newFailures] : [];
    const whole = [`$ ${command} (${state})`, log, ...news].join('\n');
    // The log is masked before it is shortened, because half a secret would not be recognized.
    const masked = maskSecrets(
      withheld.reduce((text, secret) => text.replaceAll(secret, secretMask), whole),
      'code',
    );
    return shortenLog(masked, Math.floor(longestLog / failed.length));
  });
  return logs.join('\n\n');
}

/** Returns what a tool may report about an edit. It has no diff, and has the log only while sharing is on. */
export async function reportEdit(
  repository: Repository,
  id: string,
  signal?: AbortSignal,
): Promise<EditReport> {
  const { card, run } = readStoredEdit(repository, id).edit;
  const settings = readSettings(repository);
  const hasLog = run?.outcome === 'failed' && settings['sharing.content'];
  return {
    files: card.files.map(({ path, change, flags }) => ({ path, change, flags })),
    verification: run?.outcome ?? null,
    declined: run?.declined ?? [],
    repairRounds: settings['edits.repairRounds'],
    log: hasLog ? await failureLog(repository, card.setup, failedChecks(run), signal) : null,
  };
}
