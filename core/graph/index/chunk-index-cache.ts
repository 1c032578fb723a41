import { languages } from '../languages/table';
import type { Page } from './chunk';
import type { PageIndex } from './chunk-index';
import type { Store } from './store';

interface Note {
  of: string;
  index: PageIndex;
}

const versions = languages.map(({ version }) => version).join();
const identityOf = ({ id }: Page) => `${id} ${versions}`;

/** The indexes that have been made: in memory while their pages are in use, and the working tree's in the store. */
export class PageIndexes {
  readonly #known = new WeakMap<Page, PageIndex>();
  readonly #unsaved = new WeakSet<Page>();

  /** An index vouches that its files are in the store, so none is believed once the store has lost one. */
  constructor(
    readonly store: Store,
    readonly root: string,
    readonly believesStore = true,
  ) {}

  /** By where a page starts, so that each save of a file replaces a note and adds none. */
  keyOf({ first }: Page): string {
    return `index ${this.root} ${first}`;
  }

  find(page: Page): PageIndex | undefined {
    if (this.believesStore && !this.#known.has(page)) {
      const note = this.store.readNote<Note>(this.keyOf(page));
      if (note?.of === identityOf(page)) this.#known.set(page, note.index);
    }
    return this.#known.get(page);
  }

  add(page: Page, index: PageIndex): PageIndex {
    // A partial clone may get the missing content later.
    if (index.unreadable.length > 0) return index;
    this.#known.set(page, index);
    this.#unsaved.add(page);
    return index;
  }

  save(pages: readonly Page[]): void {
    for (const page of pages.filter((one) => this.#unsaved.delete(one)))
      this.store.writeNote(this.keyOf(page), { of: identityOf(page), index: this.#known.get(page) });
  }
}
