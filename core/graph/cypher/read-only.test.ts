import { expect, test } from 'vitest';
import { requireReadOnlyQuery } from './read-only';

test.each([
  'CREATE (:Symbol {id: 1})',
  'MATCH (s) DETACH DELETE s',
  'match (s) sEt s.name = "x" return s',
  'MATCH (s)/**/MERGE(t:File {id: 1})',
  "LOAD FROM 'notes.csv' RETURN *",
  "WITH 1 AS x LOAD/* a */FROM 'notes.csv' RETURN *",
  "WITH 1 AS x WHERE x=1e0LOAD FROM 'notes.csv' RETURN *",
  "WITH 1 AS x\u2028LOAD\u00A0FROM 'notes.csv' RETURN *",
  "WITH '\\\\' AS x LOAD FROM 'notes.csv' RETURN '",
  "WITH '//' AS x LOAD FROM 'notes.csv' RETURN *",
  "WITH 1 AS x // '\nLOAD FROM 'notes.csv' RETURN * // '",
  "WITH 1 AS `\\` LOAD FROM 'notes.csv' RETURN 1 AS `a`",
  "UNWIND [1] AS x CALL read_csv_serial('notes.csv') RETURN *",
  "COPY (MATCH (s) RETURN s) TO 'out.csv'",
  "/* MATCH */ EXPORT DATABASE 'out'",
  "RETURN 1; ATTACH 'other' AS o (dbtype lbug)",
  'INSTALL json',
  'LOAD EXTENSION json',
  'EXPLAIN DROP TABLE File',
  'RETURN 1 /* never closed',
  'RETURN $value',
  ' ; ',
])('refuses %s', (cypher) => {
  expect(() => requireReadOnlyQuery(cypher)).toThrow(expect.objectContaining({ code: 'invalid_argument' }));
});

test('keywords in text, names and comments are harmless, and comments never reach the engine', () => {
  expect(
    requireReadOnlyQuery("// DELETE\nMATCH (s) WHERE s.name = 'it\\'s; SET' RETURN s AS `call`, 1.5e-3;\n"),
  ).toBe("MATCH (s) WHERE s.name = 'it\\'s; SET' RETURN s AS `call`, 1.5e-3");
});
