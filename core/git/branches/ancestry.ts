import { setImmediate as letOthersRun } from 'node:timers/promises';
import { rangeInput } from '../commands/rev-list';
import { splitStreamAfter } from '../formats/records';
import type { Repository } from '../repository';
import { readText, streamGit } from '../run';

/** Git walks once for each tip to find their common ancestor, so for more tips it is quicker to read everything. */
const mostTipsToBound = 200;
const pairsPerPass = 32;

/** How two sets of commits differ. */
export interface Divergence {
  ahead: number;
  behind: number;
  /** The newest commit that both sides have, or `null` if they are unrelated. */
  base: string | null;
}

/** The history of some tips, held in memory so that thousands of branches are compared with one run of Git. */
export class Ancestry {
  /** Each commit's place in `ids`. */
  readonly places = new Map<string, number>();

  private constructor(
    /** Newest first, and never a parent before its child. */
    readonly ids: readonly string[],
    private readonly parentIds: readonly (readonly string[])[],
    /** An ancestor of every tip. It and all that is older are left out. */
    private readonly floor: string | null,
  ) {}

  static async read(repository: Repository, tips: readonly string[], signal?: AbortSignal) {
    const floor =
      tips.length <= mostTipsToBound
        ? await readText(repository, ['merge-base', '--octopus', ...tips], { signal, expect: [1] })
        : '';
    const [ids, parents]: [string[], string[][]] = [[], []];
    const ancestry = new Ancestry(ids, parents, floor || null);
    const output = streamGit(repository, ['rev-list', '--date-order', '--parents', '--stdin'], {
      input: rangeInput(tips, floor ? [floor] : []),
      signal,
    });
    for await (const lines of splitStreamAfter(0x0a, output)) {
      for (const line of lines.toString('latin1').trimEnd().split('\n')) {
        const [id = '', ...others] = line.split(' ');
        ancestry.places.set(id, ids.push(id) - 1);
        parents.push(others);
      }
    }
    return ancestry;
  }

  parentsOf(id: string): readonly string[] {
    return this.parentIds[this.places.get(id) ?? -1] ?? [];
  }

  #edges: Int32Array | undefined;

  /** For each commit, a number whose bit N says that group N of these tips reaches it. It takes up to 32 groups. */
  markReached(groups: readonly (readonly string[])[]): Int32Array {
    const marks = new Int32Array(this.ids.length);
    for (const [bit, tips] of groups.entries()) {
      for (const place of tips.flatMap((id) => this.places.get(id) ?? []))
        marks[place] = (marks[place] ?? 0) | (1 << bit);
    }
    this.#edges ??= Int32Array.from(
      this.parentIds.flatMap((parents, child) =>
        parents.flatMap((id) => (this.places.has(id) ? [child, this.places.get(id) ?? 0] : [])),
      ),
    );
    const edges = this.#edges;
    for (let at = 0; at < edges.length; at += 2) {
      const parent = edges[at + 1] ?? 0;
      marks[parent] = (marks[parent] ?? 0) | (marks[edges[at] ?? 0] ?? 0);
    }
    return marks;
  }

  /** Compares each tip with some others, as `git rev-list --left-right --count` would. */
  async compare(
    pairs: readonly (readonly [tip: string, others: readonly string[]])[],
    signal?: AbortSignal,
  ): Promise<Divergence[]> {
    const results: Divergence[] = [];
    for (let start = 0; start < pairs.length; start += pairsPerPass) {
      const batch = pairs.slice(start, start + pairsPerPass);
      const ours = this.markReached(batch.map(([tip]) => [tip]));
      const theirs = this.markReached(batch.map(([, others]) => others));
      const [ahead, behind] = [countOnlyIn(ours, theirs), countOnlyIn(theirs, ours)];
      const shared = findFirstInBoth(ours, theirs);
      for (const bit of batch.keys()) {
        const base = this.ids[shared[bit] ?? -1] ?? this.floor;
        results.push({ ahead: ahead[bit] ?? 0, behind: behind[bit] ?? 0, base });
      }
      await letOthersRun();
      signal?.throwIfAborted();
    }
    return results;
  }
}

function forEachBit(bits: number, visit: (bit: number) => void): void {
  for (let rest = bits; rest !== 0; rest &= rest - 1) visit(31 - Math.clz32(rest & -rest));
}

/** For each bit, counts the commits that have it in `marks` and not in `others`. */
function countOnlyIn(marks: Int32Array, others: Int32Array): number[] {
  const counts = new Array<number>(pairsPerPass).fill(0);
  // Neighbours mostly have the same bits, so only the places where a bit turns on or off are visited.
  let previous = 0;
  for (let place = 0; place <= marks.length; place++) {
    const bits = (marks[place] ?? 0) & ~(others[place] ?? 0);
    if (bits === previous) continue;
    forEachBit(bits ^ previous, (bit) => {
      counts[bit] = (counts[bit] ?? 0) + (bits & (1 << bit) ? -place : place);
    });
    previous = bits;
  }
  return counts;
}

/** For each bit, finds the first place that has it in both lists. */
function findFirstInBoth(marks: Int32Array, others: Int32Array): (number | undefined)[] {
  const places: (number | undefined)[] = [];
  let found = 0;
  for (let place = 0; place < marks.length && found !== -1; place++) {
    const bits = (marks[place] ?? 0) & (others[place] ?? 0) & ~found;
    if (bits === 0) continue;
    forEachBit(bits, (bit) => {
      places[bit] = place;
    });
    found |= bits;
  }
  return places;
}
