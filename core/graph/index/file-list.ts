import { endsPage, type ListedFile, Page } from './chunk';

/** A file's new hash, or undefined for one that is gone. */
export type FileChange = readonly [path: string, hash: string | undefined];

const byPath = ([a]: ListedFile, [b]: ListedFile) => (a < b ? -1 : 1);

/** Makes a list of files that come one at a time, and nearly all in path order. */
export class ListBuilder {
  readonly #pages: Page[] = [];
  #open: ListedFile[] = [];
  #last = '';
  /** Git sorts by UTF-8, which puts a few characters elsewhere than JavaScript does. */
  readonly #outOfOrder: ListedFile[] = [];

  add(file: ListedFile): void {
    const [path] = file;
    if (path <= this.#last) {
      this.#outOfOrder.push(file);
      return;
    }
    this.#last = path;
    if (endsPage(path, this.#open.push(file))) this.#pages.push(Page.of(this.#open.splice(0)));
  }

  addPage(page: Page): void {
    if (this.#open.length === 0) this.#pages.push(page);
    else for (const file of page.files()) this.add(file);
  }

  finish(): FileList {
    if (this.#open.length > 0) this.#pages.push(Page.of(this.#open));
    return new FileList(this.#pages).with(this.#outOfOrder);
  }
}

/** Each file's content id, in path order. */
export class FileList {
  constructor(readonly pages: readonly Page[] = []) {}

  get size(): number {
    return this.pages.reduce((sum, { size }) => sum + size, 0);
  }

  hashOf(path: string): string | undefined {
    return this.pageOf(path)?.hashOf(path);
  }

  /** The page that has this path, or would. */
  pageOf(path: string): Page | undefined {
    let [low, high] = [0, this.pages.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.pages[middle]?.first ?? '') <= path) low = middle;
      else high = middle - 1;
    }
    return this.pages[low];
  }

  *paths(): Generator<string> {
    for (const page of this.pages) for (const [path] of page.files()) yield path;
  }

  equals({ pages }: FileList): boolean {
    return pages.length === this.pages.length && pages.every((page, index) => page === this.pages[index]);
  }

  /** Only the pages that the changes fall in are made again. */
  with(changes: readonly FileChange[]): FileList {
    if (changes.length === 0) return this;
    const byPage = Map.groupBy(changes, ([path]) => this.pageOf(path));
    const builder = new ListBuilder();
    for (const page of this.pages.length > 0 ? this.pages : [undefined]) {
      const own = byPage.get(page);
      if (page && !own) {
        builder.addPage(page);
        continue;
      }
      const files = [...new Map([...(page?.files() ?? []), ...(own ?? [])])];
      for (const file of files.filter((one): one is [string, string] => one[1] !== undefined).sort(byPath))
        builder.add(file);
    }
    return builder.finish();
  }
}
