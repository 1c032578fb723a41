import { partsOf, stem, type Term, termsOf, tokensOf } from './terms';

/** What a path says about its file. */
export interface PathWords {
  /** The stems of the file's name. A file such as `index.ts` is named by its folder. */
  name: string[];
  nameTerms: Term[];
  folderTerms: Term[];
}

const standsForFolder = /^(?:index|mod|__init__|init|lib|package-info|readme)$/i;

export function wordsOfPath(path: string): PathWords {
  const folders = path.split('/');
  let name = (folders.pop() ?? '').replace(/(?<=.)\.[^.]*$/, '');
  if (standsForFolder.test(name)) name = folders.at(-1) ?? name;
  return {
    name: tokensOf(name).flatMap(partsOf).map(stem),
    nameTerms: termsOf(name.replaceAll('-', '_')),
    folderTerms: termsOf(folders.join('/').replaceAll('-', '_')),
  };
}
