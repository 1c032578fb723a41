import {
  commands,
  Disposable,
  EventEmitter,
  l10n,
  Range,
  ThemeIcon,
  type TreeItem,
  type Uri,
  window,
  workspace,
} from 'vscode';
import { parseCitation } from '../../../core/schemas/citation';
import { fullName } from '../../../core/schemas/graph';
import type { Arguments, CallOptions, Repository, Result } from '../../../sdk';
import { addCommand, hasCode } from './failures';
import { lineMapOf } from './locate';
import { plain } from './plain';
import { withProgress } from './progress';
import type { Project } from './project';
import type { ProjectFile, Projects } from './projects';
import { revisionUri } from './revision-uri';

type Commit = Result<'get_history'>['commits'][number];

interface Row {
  project: Project;
  commit: Commit;
}

function describeChange({ change, before }: Commit): string {
  const words: Record<NonNullable<Commit['change']>, string> = {
    added: l10n.t('added'),
    signature: l10n.t('signature changed'),
    body: l10n.t('edited'),
    renamed: l10n.t('renamed from {0}', before?.symbol ?? ''),
    moved: l10n.t('moved from {0}', before?.path ?? ''),
    copied: l10n.t('copied from {0}', before?.path ?? ''),
    formatting: l10n.t('formatted'),
    comments: l10n.t('comments changed'),
    follows_rename: l10n.t('follows a rename'),
    merged: l10n.t('merged'),
    unknown: l10n.t('oldest that could be read'),
  };
  return words[change ?? 'unknown'];
}

const icons: Partial<Record<string, string>> = {
  added: 'diff-added',
  renamed: 'diff-renamed',
  moved: 'diff-renamed',
  copied: 'copy',
  merged: 'git-merge',
};

function itemOf(row: Row): TreeItem {
  const { id, subject, author, date, change = '' } = row.commit;
  const facts = [describeChange(row.commit), date.slice(0, 10), author].join(' · ');
  return {
    label: subject,
    description: facts,
    tooltip: `${subject}\n${id.slice(0, 7)} · ${facts}`,
    iconPath: new ThemeIcon(icons[change] ?? 'git-commit'),
    command: { title: l10n.t('Show the Change'), command: 'gitmanager.showCommit', arguments: [row] },
  };
}

/** In a long function, the edit may be far below its name. Any other change is shown at the name. */
async function lineToShow({ project, commit: { id, path, line = 1, change } }: Row): Promise<number> {
  if (change !== 'body') return line;
  const diff = await (await project.opening).call('get_diff', { rev: id, path }).catch(() => undefined);
  const hunks = diff?.files[0]?.hunks.map(({ citation }) => parseCitation(citation ?? ''));
  return Math.max(line, hunks?.find((hunk) => hunk && hunk.endLine >= line)?.startLine ?? line);
}

/** Opens what a commit did to the function's file, at the function. */
async function showCommit({ project, commit }: Row): Promise<void> {
  const { id, parents, path = '', before, change } = commit;
  const line = await lineToShow({ project, commit });
  const [oldPath, parent] = [before?.path ?? path, parents[0]];
  const repository = await project.opening;
  const mayBeNew = change === 'added' || change === 'unknown' || change === 'merged';
  const hasOldSide =
    parent &&
    (!mayBeNew ||
      (await repository.call('read_file', { path: oldPath, rev: parent, endLine: 1 }).then(
        () => true,
        (error) => !hasCode(error, 'not_found'),
      )));
  await commands.executeCommand(
    'vscode.diff',
    revisionUri(project.root, oldPath, hasOldSide ? parent : ''),
    revisionUri(project.root, path, id),
    `${path.split('/').at(-1)} (${id.slice(0, 7)})`,
    { selection: new Range(line - 1, 0, line - 1, 0), preserveFocus: true },
  );
}

async function readCommits(repository: Repository, asked: Arguments<'get_history'>, options: CallOptions) {
  const commits: Commit[] = [];
  let note: string | undefined;
  try {
    for await (const page of repository.pages('get_history', { ...asked, limit: 1000 }, options)) {
      commits.push(...page.commits);
      note = page.note;
    }
  } catch (error) {
    if (!hasCode(error, 'not_found')) throw error;
  }
  return { commits, note };
}

/** Finds what a function was in the last commit, if it has been renamed or moved since. */
async function findCommittedPlace(
  repository: Repository,
  now: { path: string; line: number },
  options: CallOptions,
) {
  for await (const { symbols } of repository.pages('review_changes', { limit: 300 }, options)) {
    const before = symbols.find(({ path, line }) => path === now.path && line === now.line)?.before;
    if (before) return { path: before.path, symbol: fullName(before), line: before.line };
  }
  return undefined;
}

/** Finds the innermost function around a saved line, and lists its commits. */
async function readHistory(
  { project, path, rev }: ProjectFile,
  line: number | undefined,
  options: CallOptions,
) {
  const repository = await project.opening;
  const functionsAt = async (at?: string) =>
    (await repository.call('list_functions', { path, rev: at }, options)).functions;
  const functions = await functionsAt(rev);
  const found =
    functions.find((one) => one.line === line) ??
    functions.findLast(({ startLine, endLine }) => line && startLine <= line && line <= endLine);
  if (!found)
    throw new Error(l10n.t('There is no saved function here that GitManager knows. Put the cursor in one.'));
  const symbol = fullName(found);
  const namesakesIn = (list: typeof functions) => list.filter((one) => fullName(one) === symbol);
  // History starts at the last commit, where the function may be on another line.
  const namesakes = namesakesIn(functions);
  const committed =
    namesakes.length > 1
      ? namesakesIn(
          await functionsAt(rev ?? 'HEAD').catch((error) =>
            hasCode(error, 'not_found') ? [] : Promise.reject(error),
          ),
        )
      : [];
  const asked = { path, symbol, rev, line: committed[namesakes.indexOf(found)]?.line };
  const history = await readCommits(repository, asked, options);
  if (history.commits.length > 0) return { symbol, ...history };

  const before = rev ? undefined : await findCommittedPlace(repository, found, options);
  if (!before)
    return {
      symbol,
      commits: [],
      note: history.note ?? l10n.t('{0} is not committed yet under this name and path.', symbol),
    };
  const { commits, note } = await readCommits(repository, before, options);
  const was = l10n.t('In the last commit it is {0}, in {1}.', before.symbol, before.path);
  return { symbol, commits, note: [was, note].join(' ').trim() };
}

export function showHistory(projects: Projects): Disposable {
  const changed = new EventEmitter<void>();
  let rows: Row[] = [];
  const view = window.createTreeView<Row>('gitmanager.history', {
    treeDataProvider: { onDidChangeTreeData: changed.event, getChildren: () => rows, getTreeItem: itemOf },
  });

  /** A lens gives its line. A menu gives none, and the cursor's is meant. */
  async function show(given?: Uri, lensLine?: unknown): Promise<void> {
    const editor = window.activeTextEditor;
    const uri = given ?? editor?.document.uri;
    const file = projects.require(uri);
    const map = await lineMapOf(await workspace.openTextDocument(uri as Uri));
    const shown = typeof lensLine === 'number' ? lensLine : (editor?.selection.active.line ?? 0) + 1;
    const { symbol, commits, note } = await withProgress(
      l10n.t('Following the function through history'),
      (options) => readHistory(file, map.nearestSaved(shown), options),
    );
    rows = commits.map((commit) => ({ project: file.project, commit }));
    Object.assign(view, { description: symbol, message: note && plain(note) });
    changed.fire();
    await commands.executeCommand('setContext', 'gitmanager.hasHistory', true);
    await commands.executeCommand('gitmanager.history.focus');
  }

  return Disposable.from(view, addCommand('functionHistory', show), addCommand('showCommit', showCommit));
}
