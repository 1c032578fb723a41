import fc from 'fast-check';

// Read before a test's sandbox replaces the environment.
const factor = Number(process.env.GITMANAGER_FUZZ ?? 1);

/** Seeded. `GITMANAGER_FUZZ=50` makes each property fifty times as long, on inputs of its own. */
export function fuzzing(runs: number) {
  return { seed: 20_240_607 + factor, numRuns: runs * factor };
}

/** Text put together from pieces that mean something to a parser. Random letters would seldom get far into one. */
export function textOf(pieces: readonly string[], size: { minLength?: number; maxLength: number }) {
  return fc.array(fc.constantFrom(...pieces), { ...size, size: 'max' }).map((chosen) => chosen.join(''));
}

const oddities = [...' \t\n\r"\'\\*?[]():#%&=-!`<>|~@{}_.\x01\x7f\u2028\uFEFF', 'é', '项', '😀', 'a', 'b/'];
const gitWords = ['HEAD', ' -> ', ' b/', '@@ ', 'filename ', 'diff --git ', '\\303', '%20'];

/** A path that Git and a POSIX file system both take. */
export const oddPath = textOf([...oddities, ...gitWords], { minLength: 1, maxLength: 6 }).filter((path) =>
  path.split('/').every((segment) => !/^\.{0,2}$/.test(segment)),
);
