import { stringify } from 'yaml';

const encodedBytes = /^(data:[\w/+.-]+;base64,)?[\w+/=-]{2000,}$/;

/** A tool's result is JSON inside a string, and hides its line breaks until it is parsed too. */
function unpacked(_name: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (encodedBytes.test(value)) return `${value.slice(0, 60)}… (+${value.length - 60})`;
  try {
    return value.startsWith('{') ? JSON.parse(value, unpacked) : value;
  } catch {
    return value;
  }
}

/** A request's body for a user, with the tool definitions, which are long and never change, last. */
export function readableBody(body: string): string {
  const { tools, ...rest } = JSON.parse(body, unpacked);
  return stringify({ ...rest, tools }, { lineWidth: 0, blockQuote: 'literal' });
}
