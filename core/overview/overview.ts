import { findCommit, resolveCommit } from '../git/commands/rev-parse';
import type { Repository } from '../git/repository';
import { type QueryOptions, runQuery } from '../graph/client';
import { loadPolicy } from '../reader/policy/policy';
import { joinMessages, type Message, msg } from '../schemas/message';
import type { Module, Overview, Package, ReadingStep } from '../schemas/overview';
import { Refusal } from '../schemas/refusal';
import { authorsOf, countByFile, readAuthorship } from './authors';
import { findCommands } from './commands';
import { type Guides, openGuides } from './guides';
import { describeLayout, openReadme } from './layout';
import { summarizeModule } from './module-summary';
import { readPackages } from './packages';
import { listProjectFiles, type ProjectFile } from './project-files';
import { findIntroduction, wordsInCode } from './prose';
import { storedAnswer } from './stored-answer';

interface OverviewOptions extends Omit<QueryOptions, 'shared'> {
  /** The revision to describe, in place of the working tree. */
  rev?: string | undefined;
  /** How long to wait for the code graph before answering without it. With 0, it is not asked at all. */
  waitMs?: number | undefined;
}

const maxAboutLength = 400;

/** Takes what the project is from its README, unless only a manifest says so. */
function findAbout(name: string, readme: ProjectFile | undefined, packages: readonly Package[]) {
  const names = [name, ...packages.slice(0, 2).map((one) => one.name.replace(/.*\//, ''))].filter(Boolean);
  const declared = packages.slice(0, 2).find(({ description }) => description)?.description;
  return (readme && findIntroduction(readme, names, maxAboutLength)) ?? declared ?? null;
}

function documentSteps(readme: ProjectFile | undefined, { architecture: [guide] }: Guides): ReadingStep[] {
  return [
    ...(readme ? [{ ...readme.cite(0), why: msg`The project's own introduction.` }] : []),
    ...(guide ? [{ ...guide.cite(0), why: msg`The project's own guide to its code.` }] : []),
  ];
}

async function computeOverview(
  repository: Repository,
  commit: string | undefined,
  { waitMs, signal, onProgress }: OverviewOptions,
) {
  const { name } = repository;
  const notes: Message[] = [];
  let isWhole = true;
  /** The rest of the overview is useful without its history or its graph, so a failure becomes a note. */
  const orNote = <Part>(part: Promise<Part>, note: (reason: Message) => Message) =>
    part.catch((error) => {
      signal?.throwIfAborted();
      isWhole = false;
      notes.push(note(Refusal.from(error).reason));
      return undefined;
    });

  const timeUp =
    waitMs === undefined ? undefined : waitMs === 0 ? AbortSignal.abort() : AbortSignal.timeout(waitMs);
  const options = {
    onProgress,
    signal: AbortSignal.any([timeUp, signal].filter((one) => one !== undefined)),
  };
  // The code is resolved while Git reads the history. If that fails, so does the query for the structure.
  const survey = runQuery(repository, 'survey', { commit }, options).catch(() => undefined);

  const [policy, tip] = await Promise.all([
    loadPolicy(repository, [commit], signal),
    commit ?? findCommit(repository, 'HEAD', signal),
  ]);
  const [files, history] = await Promise.all([
    listProjectFiles(policy, commit),
    tip && waitMs !== 0
      ? orNote(
          readAuthorship(repository, tip, signal),
          (reason) => msg`Who works on each module is not known: ${reason}`,
        )
      : { period: null, isCut: false, commits: [] },
  ]);
  if (history?.isCut) notes.push(msg`This clone is shallow, so older changes are not counted.`);
  const [guides, packages] = [await openGuides(files), await readPackages(files, name)];
  const readme = await openReadme(files, packages[0]?.folder);

  const input = {
    commit,
    name,
    packages,
    documented: wordsInCode(readme),
    commits: countByFile(history?.commits ?? []),
  };
  const [structure, commands] = await Promise.all([
    orNote(
      survey.then(() => runQuery(repository, 'structure', input, { ...options, shared: true })),
      (reason) =>
        timeUp?.aborted
          ? msg`The interface, the modules and the entry points are not known yet, because the code graph is still being built.`
          : msg`The interface, the modules and the entry points are not known: ${reason}`,
    ),
    findCommands(files, readme, guides, packages),
  ]);

  const sources = {
    files,
    packages,
    documents: [...guides.architecture, ...guides.contributing, ...(readme ? [readme] : [])],
  };
  const modules: Module[] = [];
  for (const outline of structure?.modules ?? []) {
    const { paths, speaker: _, ...shown } = outline;
    const people = history ? authorsOf(paths, history.commits) : { commits: null, authors: [] };
    modules.push({
      ...shown,
      files: paths.length,
      summary: await summarizeModule(outline, sources),
      ...people,
    });
  }
  const overview: Overview = {
    name,
    about: findAbout(name, readme, packages),
    commands,
    ...(structure && { ...structure, modules }),
    period: history?.period ?? null,
    readingOrder: [...documentSteps(readme, guides), ...(structure?.readingOrder ?? [])],
    ...describeLayout(policy, files, readme),
    ...(notes.length > 0 && { note: joinMessages(notes, ' ') }),
  };
  return { overview, isWhole };
}

/** Describes a project from its documents, its manifests, its code graph and its history, as tools may see them. */
export async function readOverview(repository: Repository, options: OverviewOptions = {}): Promise<Overview> {
  const { rev, signal } = options;
  const commit = rev === undefined ? undefined : await resolveCommit(repository, rev, signal);
  const { overview } = await storedAnswer(
    repository,
    {
      name: commit ? 'overview of a commit' : 'overview',
      input: commit,
      compute: () => computeOverview(repository, commit, options),
      holds: ({ isWhole }) => isWhole,
    },
    signal,
  );
  return overview;
}
