import type { UseSite } from '../graph';
import type { Side } from './side';

/** A version that the code under review came from: a commit's parent, or one side of a merge. */
export class Origin {
  /** `oldPaths` has the earlier path of each file that was renamed on the way to `after`. */
  constructor(
    readonly side: Side,
    readonly after: Side,
    readonly oldPaths: ReadonlyMap<string, string> = new Map(),
  ) {}

  pathOf(path: string): string {
    return this.oldPaths.get(path) ?? path;
  }

  hasSameFile(path: string): boolean {
    return this.side.graph.file(this.pathOf(path))?.hash === this.after.graph.file(path)?.hash;
  }

  /** Reads what `counterpartsOf` needs for uses in these files. */
  async load(paths: Iterable<string>): Promise<void> {
    const changed = [...new Set(paths)].filter((path) => !this.hasSameFile(path));
    await this.after.load(changed);
    await this.side.load(changed.map((path) => this.pathOf(path)));
  }

  /** Finds the earlier uses that have the same name in the same statement, those in the same function first. */
  counterpartsOf<Earlier extends UseSite>(use: UseSite, among: readonly Earlier[]): Earlier[] {
    const named = among.filter(({ name }) => name === use.name);
    if (this.hasSameFile(use.path))
      return named.filter(({ line, column }) => line === use.line && column === use.column);
    const statement = named.length > 0 && this.after.statementAt(use);
    const isNear = ({ from }: UseSite) =>
      Number(from?.name === use.from?.name) + Number(from?.container === use.from?.container);
    return named
      .filter((old) => this.side.statementAt(old) === statement)
      .sort((one, other) => isNear(other) - isNear(one));
  }

  /** Whether the earlier file has the statement of this use. */
  hasStatement(use: UseSite): boolean {
    if (this.hasSameFile(use.path)) return true;
    const [path, statement] = [this.pathOf(use.path), this.after.statementAt(use)];
    const lines = this.side.sourceOf(path)?.lines ?? [];
    return lines.some(
      (text, index) =>
        text.includes(use.name) && this.side.statementAt({ path, line: index + 1 }) === statement,
    );
  }
}
