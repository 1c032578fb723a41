import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describeCommits } from '../git/commands/log';
import { rangeInput } from '../git/commands/rev-list';
import { findCommit } from '../git/commands/rev-parse';
import { readStateFile } from '../git/files/state-file';
import type { Repository } from '../git/repository';
import { readText } from '../git/run';
import type { Bisection, BisectMarks } from '../schemas/bisect';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { beforeLastMark, stashesIn } from './log';

/** A term becomes an argument of `git bisect`, so it must not be an option or another of its commands. */
const notATerm = /^(?:-|(?:help|start|skip|next|reset|visualize|view|replay|log|run|terms)$)/;

function readTerms(text: string): BisectMarks['terms'] {
  const [bad, good] = text.split(/\r?\n/);
  const terms = { bad: bad || 'bad', good: good || 'good' };
  if (!Object.values(terms).some((term) => notATerm.test(term))) return terms;
  throw new Refusal(
    'invalid_state',
    msg`The terms of this bisection are damaged.`,
    msg`End it with "git bisect reset", and start again.`,
  );
}

/** Git keeps the paths in a shell's single quotes, after a `--`. */
function parsePaths(text: string): string[] {
  const words = text.match(/(?:'[^']*'|\\.)+/g) ?? [];
  const paths = words.map((word) => word.replace(/'([^']*)'|\\(.)/g, '$1$2'));
  return paths[0] === '--' ? paths.slice(1) : paths;
}

async function readMarks(repository: Repository, signal?: AbortSignal): Promise<BisectMarks> {
  const file = (name: string) => join(repository.gitDir, name);
  const terms = readTerms(readStateFile(file('BISECT_TERMS')));
  const args = ['for-each-ref', '--format=%(objectname) %(refname:lstrip=2)', 'refs/bisect'];
  const refs = (await readText(repository, args, { signal })).split('\n').map((line) => line.split(' '));
  const marked = (term: string) => refs.flatMap(([id = '', name]) => (name === `${term}-${id}` ? id : []));
  return {
    terms,
    bad: refs.find(([, name]) => name === terms.bad)?.[0] ?? null,
    good: marked(terms.good),
    skipped: marked('skip'),
    firstParent: existsSync(file('BISECT_FIRST_PARENT')),
    paths: parsePaths(readStateFile(file('BISECT_NAMES'))),
  };
}

async function listCandidates(repository: Repository, marks: BisectMarks, signal?: AbortSignal) {
  const { bad, good, firstParent, paths } = marks;
  if (!bad || good.length === 0) return [];
  const args = ['rev-list', '--stdin', ...(firstParent ? ['--first-parent'] : []), '--', ...paths];
  return (await readText(repository, args, { input: rangeInput([bad], good), signal })).match(/\w+/g) ?? [];
}

function stageOf({ bad, good, skipped }: BisectMarks, candidates: string[], areBasesTested: boolean) {
  if (!bad || good.length === 0) return 'waiting';
  if (candidates.length === 0) return 'empty';
  const settled = new Set([bad, ...skipped]);
  if (!areBasesTested || candidates.some((id) => !settled.has(id))) return 'testing';
  return candidates.every((id) => id === bad) ? 'found' : 'ambiguous';
}

/** Reads the bisection that is under way in this working tree, whoever began it. */
export async function readBisection(repository: Repository, signal?: AbortSignal): Promise<Bisection | null> {
  const file = (name: string) => join(repository.gitDir, name);
  const start = readStateFile(file('BISECT_START'));
  if (!start) return null;
  const [marks, detached, head] = await Promise.all([
    readMarks(repository, signal),
    findCommit(repository, 'BISECT_HEAD', signal),
    findCommit(repository, 'HEAD', signal),
  ]);
  const range = await listCandidates(repository, marks, signal);
  const stage = stageOf(marks, range, existsSync(file('BISECT_ANCESTORS_OK')));
  const describe = async (id: string | null) =>
    (id && (await describeCommits(repository, [id], signal))[0]) || null;
  const log = readStateFile(file('BISECT_LOG'));
  return {
    ...marks,
    stage,
    // A search by path leaves out a bad commit that does not touch the paths.
    candidates: stage === 'ambiguous' && marks.bad ? [...new Set([marks.bad, ...range])] : range,
    current: await describe(detached ?? head),
    found: await describe(stage === 'found' ? marks.bad : null),
    checksOut: detached === null,
    start,
    stashes: stashesIn(log),
    lastMark: beforeLastMark(log, marks.terms)?.mark ?? null,
  };
}

export async function requireBisection(repository: Repository, signal?: AbortSignal): Promise<Bisection> {
  const bisection = await readBisection(repository, signal);
  if (bisection) return bisection;
  throw new Refusal(
    'invalid_state',
    msg`No bisection is under way here.`,
    msg`Start one by naming a good commit.`,
  );
}
