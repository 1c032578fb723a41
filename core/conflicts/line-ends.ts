interface Line {
  text: string;
  end: string;
}

function linesOf(text: string): Line[] {
  const parts = text.split(/(\r\n|\r|\n)/);
  return parts.flatMap((part, index) =>
    index % 2 === 0 ? [{ text: part, end: parts[index + 1] ?? '' }] : [],
  );
}

/**
 * Gives each line of `edited` the line end that it had in `original`, since an editor makes them all alike.
 * A new line takes the end of the one before it.
 */
export function restoreLineEnds(original: string, edited: string): string {
  const before = linesOf(original);
  const after = linesOf(edited);
  const places = Map.groupBy(before.keys(), (index) => before[index]?.text);
  let next = 0;
  let end = before[0]?.end || '\n';

  return after
    .map(({ text }, index) => {
      if (index === after.length - 1) return text;
      const ahead =
        before[next]?.text === text ? [next] : (places.get(text) ?? []).filter((place) => place >= next);
      // A common line such as `}` occurs in many places, so advance only to one whose next line matches too.
      const sure = ahead.find(
        (place) => place === next || before[place + 1]?.text === after[index + 1]?.text,
      );
      if (sure !== undefined) next = sure + 1;
      end = before[sure ?? ahead[0] ?? places.get(text)?.[0] ?? -1]?.end || end;
      return text + end;
    })
    .join('');
}
