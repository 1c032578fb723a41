import type { Period } from '../../schemas/graph';

/** Something with a commit's time, in seconds. */
interface Dated {
  time: number;
}

const secondsPerDay = 24 * 60 * 60;

/** A commit that changes more files than this is a reformatting or a mass rename, and says nothing of any one. */
export const isSweeping = (files: number) => files > 100;

/** Unless its days are given, a period is a year, or as long as it takes a quiet project to make this many commits. */
const usualPeriod = { days: 365, fewestCommits: 200 };

/** Cuts a list of commits, newest first, after the last one that is within the period up to the first. */
export function commitsInPeriod<Commit extends Dated>(commits: readonly Commit[], days?: number): Commit[] {
  const start = (commits[0]?.time ?? 0) - (days ?? usualPeriod.days) * secondsPerDay;
  const count = commits.findLastIndex(({ time }) => time >= start) + 1;
  return commits.slice(0, Math.max(count, days ? 0 : usualPeriod.fewestCommits));
}

export function periodOf(commits: readonly Dated[]): Period {
  if (commits.length === 0) return null;
  const times = commits.map(({ time }) => time);
  const day = (time: number) => new Date(time * 1000).toJSON()?.slice(0, 10) ?? '';
  return { from: day(Math.min(...times)), to: day(Math.max(...times)), commits: commits.length };
}
