import type { Language } from '../language';
import { parse } from './parse';
import type { Parsed } from './parsed';

export async function parseLibraries(languages: Iterable<Language>): Promise<Map<Language, Parsed>> {
  const libraries = new Map<Language, Parsed>();
  for (const language of new Set(languages)) {
    const [grammar] = Object.values(language.grammars);
    if (language.library && grammar)
      libraries.set(language, await parse(language, grammar, Buffer.from(language.library)));
  }
  return libraries;
}
