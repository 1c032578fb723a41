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
 * For each incoming line, how many present lines stand above it. Sides of one length pair off line by line.
 * Otherwise picked neighbours stay together, and take the place of the nearest line that is leaving.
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

/** Git shows a last line that only gains its line end as replaced. A person sees the same line, still in its place. */
function unchangedLastLine({ present, incoming }: Block): number {
  const last = present.at(-1);
  if (!last || lineEnd(last.bytes)) return -1;
  return incoming.findIndex(({ bytes }) => withoutLineEnd(bytes).equals(last.bytes));
}

/** A block's lines once its picked present lines have gone and its picked incoming lines have come. */
export function placeLines(block: Block): Buffer[] {
  const { present, incoming } = block;
  const twin = unchangedLastLine(block);
  const lines: Buffer[] = [];
  let passed = 0;
  const keepUpTo = (position: number) => {
    for (const { bytes, picked } of present.slice(passed, position)) if (!picked) lines.push(bytes);
    passed = Math.max(passed, position);
  };
  for (const [index, position] of positions(block).entries()) {
    const line = incoming[index];
    if (!line?.picked) continue;
    if (twin < 0) keepUpTo(position);
    else keepUpTo(index < twin ? Math.min(position, present.length - 1) : present.length);
    lines.push(line.bytes);
  }
  keepUpTo(present.length);
  return lines;
}
