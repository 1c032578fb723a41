const ofJavaScript = [Object, Function, Array, String, Number, Map, Set, Promise, Date, RegExp].flatMap(
  ({ prototype }) => Object.getOwnPropertyNames(prototype),
);
/** Of the collections, strings, files and tasks of the other languages. */
const ofOthers = `
  accept acquire append cancel clone close collect connect contains copy count decode discard done encode endswith
  equals error exists extend first flush format index insert isempty items iter last len length lock lower lstrip next
  open put read readline readlines release remove reset rsplit rstrip run seek send setdefault splitlines start
  startswith stop string strip take unlock update upper wait write`;
const names = new Set([...ofJavaScript, ...ofOthers.trim().split(/\s+/)].map((name) => name.toLowerCase()));

/** Whether a standard library has a method of this name, so that a value of unknown type may well be one of its. */
export function isLibraryMethod(name: string): boolean {
  return names.has(name.toLowerCase().replaceAll('_', ''));
}
