export interface PatchLine {
  kind: 'hunk' | 'added' | 'removed' | 'kept' | 'remark';
  /** In the new file, or for a removed line in the old. */
  number: number | null;
  text: string;
}

export function patchLines(patch: string): PatchLine[] {
  let [oldLine, newLine] = [0, 0];
  return (patch ? patch.replace(/\n$/, '').split('\n') : []).map((line) => {
    const text = line.slice(1).replace(/\r$/, '');
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) {
      [oldLine, newLine] = [Number(hunk[1]), Number(hunk[2])];
      return { kind: 'hunk', number: null, text: line };
    }
    if (line.startsWith('\\')) return { kind: 'remark', number: null, text };
    if (line.startsWith('+')) return { kind: 'added', number: newLine++, text };
    if (line.startsWith('-')) return { kind: 'removed', number: oldLine++, text };
    oldLine++;
    return { kind: 'kept', number: newLine++, text };
  });
}
