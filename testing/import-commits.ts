import type { TestRepository } from './sandbox';

interface ImportedCommit {
  message: string;
  /** Seconds since 1970. */
  time: number;
  /** Places in the list, first parent first. */
  parents: number[];
  /** The branch that ends at the last commit to name it. */
  branch?: string;
}

/** Writes a history of empty commits in one go: for thousands of them, or for clocks that disagree. */
export function importCommits(repository: TestRepository, commits: readonly ImportedCommit[]): void {
  const stream = commits.flatMap(({ message, time, parents, branch = 'main' }, index) => [
    `commit refs/heads/${branch}`,
    `mark :${index + 1}`,
    `committer Test Author <author@example.test> ${time} +0000`,
    `data ${Buffer.byteLength(message)}`,
    message,
    ...parents.map((parent, position) => `${position === 0 ? 'from' : 'merge'} :${parent + 1}`),
  ]);
  repository.gitBytes(['fast-import', '--quiet'], `${stream.join('\n')}\n`);
}

/** "Commit 1" up to "Commit <length>", each on top of the one before. */
export function straightHistory(length: number): ImportedCommit[] {
  return Array.from({ length }, (_, index) => ({
    message: `Commit ${index + 1}`,
    time: 1_600_000_000 + index * 60,
    parents: index > 0 ? [index - 1] : [],
  }));
}
