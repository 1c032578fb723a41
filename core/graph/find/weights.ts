/** What each kind of evidence is worth. docs/find.md names the projects to tune on, and those to leave for judging. */
export const weights = {
  // Ways of saying a word of the question, whose own form is worth 1.
  weakWord: 0.3,
  joinedWords: 0.5,
  initials: 0.3,
  shortened: 0.5,
  related: 0.75,
  translated: 0.9,

  // How surely a word is a name, where one that is written as code is worth 1.
  plainName: 0.1,
  capitalName: 0.5,

  // BM25's k1 and b.
  saturation: 2.5,
  lengthShare: 0.5,

  // Where a file has a word, beside its text, which is worth up to 1.
  names: 0.3,
  fileName: 0.6,
  wholeFileName: 0.5,
  withinFileName: 0.5,
  folder: 0.3,
  commits: 0.2,
  definition: 1,
  passage: 0.7,

  // Within a passage. `passageLength` is in words, and `ownTest` is for a test inside a product file.
  // `relatedInName` is the share of `passageName` that a word gets if it only may mean what was asked.
  passageName: 0.5,
  relatedInName: 0.4,
  passageLength: 200,
  definingPassage: 0.2,
  ownTest: 0.6,

  // The share of its score that a test or a document adds to the code that it is about.
  fromTest: 0.2,
  fromDocument: 0.2,

  // Factors for what a file is, where product code has 1. `size` is an exponent of its length.
  test: 0.4,
  example: 0.5,
  document: 0.6,
  settings: 0.5,
  wanted: 1.5,
  size: 0.015,
};
