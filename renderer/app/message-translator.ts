const placeholder = /\{(\d+)\}/g;
const longestMessage = 4000;

/** What stands for each placeholder, if the text is this template filled in. */
function valuesIn(text: string, [first = '', ...rest]: readonly string[]): string[] | null {
  const last = rest.at(-1);
  if (last === undefined) return text === first ? [] : null;
  if (!text.startsWith(first) || !text.endsWith(last) || text.length < first.length + last.length)
    return null;
  let remaining = text.slice(first.length, text.length - last.length);
  const values: string[] = [];
  for (const part of rest.slice(0, -1)) {
    const at = remaining.indexOf(part);
    if (at < 0) return null;
    values.push(remaining.slice(0, at));
    remaining = remaining.slice(at + part.length);
  }
  return [...values, remaining];
}

/** `catalogue` maps English templates such as `{0} does not exist.` to another language's. */
export function createMessageTranslator(catalogue: Record<string, string>): (message: string) => string {
  const templates = Object.entries(catalogue)
    .map(([english, translation]) => ({ parts: english.split(/\{\d+\}/), translation }))
    .sort((one, other) => other.parts.join('').length - one.parts.join('').length);

  return function translate(message: string): string {
    if (message.length > longestMessage) return message;
    for (const { parts, translation } of templates) {
      const values = valuesIn(message, parts);
      if (!values) continue;
      // A value can be a message itself, as in "Undo: {0}". A single word is a name, and stays.
      const translated = values.map((value) =>
        value.includes(' ') && value !== message ? translate(value) : value,
      );
      return translation.replace(placeholder, (whole, index: string) => translated[Number(index)] ?? whole);
    }
    return message;
  };
}
