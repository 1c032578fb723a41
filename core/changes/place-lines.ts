interface BlockLine {
  bytes: Buffer;
  picked: boolean;
}

/** One unbroken change: the lines that the file has now, and those that would replace them. */
export interface Block {
  present: BlockLine[];
  incoming: BlockLine[];
}

export function lineEnd(line: Buffer): '' | '\n' | '\r\n' {
  if (line.at(-1) !== 0x0a) return '';
  return line.at(-2) === 0x0d ? '\r\n' : '\n';
}

export function withoutLineEnd(line: Buffer): Buffer {
  return line.subarray(0, line.length - lineEnd(line).length);
}

/**
 * Says, for each incoming line, how many present lines come above it. Sides of equal length are paired line by
 * line. Otherwise picked neighbours stay together, and replace the nearest line that is being removed.
 */
function positions({ present, incoming }: Block): number[] {
  if (present.length === incoming.length) return incoming.map((_, index) => index + 1);
  const leaving = present.flatMap(({ picked }, index) => (picked ? [index] : []));
  let nearest = 0;
  return incoming.map((_, index) => {
    const distance = (candidate: number) => Math.abs((leaving[candidate] ?? Infinity) - index);
    if (!incoming[index - 1]?.picked) while (distance(nearest + 1) < distance(nearest)) nearest++;
    return leaving[nearest] ?? present.length;
  });
}

/**
 * Finds the incoming line that is only the last line with a line end added. Git shows it as replaced; a person does
 * not.
 */
function unchangedLastLine({ present, incoming }: Block): number {
  const last = present.at(-1);
  if (!last || lineEnd(last.bytes)) return -1;
  return incoming.findIndex(({ bytes }) => withoutLineEnd(bytes).equals(last.bytes));
}

/** Returns a block's lines with the picked present lines removed and the picked incoming lines added. */
export function placeLines(block: Block): Buffer[] {
  const { present, incoming } = block;
  const sameAsLast = unchangedLastLine(block);
  const lines: Buffer[] = [];
  let passed = 0;
  const keepUpTo = (position: number) => {
    for (const { bytes, picked } of present.slice(passed, position)) if (!picked) lines.push(bytes);
    passed = Math.max(passed, position);
  };
  for (const [index, position] of positions(block).entries()) {
    const line = incoming[index];
    if (!line?.picked) continue;
    if (sameAsLast < 0) keepUpTo(position);
    else keepUpTo(index < sameAsLast ? Math.min(position, present.length - 1) : present.length);
    lines.push(line.bytes);
  }
  keepUpTo(present.length);
  return lines;
}
