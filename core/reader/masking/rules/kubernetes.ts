import type { Span } from './rule';
import { isReference } from './value-shapes';

const kindIsSecret = /\bkind["']?: *["']?Secret\b/;
/** The `data` or `stringData` of a manifest: the lines indented below it, or what is in its braces. */
const dataSection =
  /^( *)(?:data|stringData): *(?:#.*)?((?:\r?\n(?:\1 +.*|\{\{.*|(?=\r?\n)))+)|\b(?:data|stringData)"?: *\{([^{}]*)\}/dgm;
const inlineEntry = /: *(?:"((?:[^"\\\r\n]|\\.)+)"|([^\s",]+))/dg;
const entryLine = /^( +)(["']?[\w.-]+["']?:(?: +|$))?(["']?)(.*?)\3\s*$/dgm;

function* valuesIn(section: string, isInline: boolean): Generator<[number, number]> {
  if (isInline) {
    for (const { indices } of section.matchAll(inlineEntry)) yield indices?.findLast(Boolean) ?? [0, 0];
    return;
  }
  for (const { 2: name, 4: value = '', indices } of section.matchAll(entryLine)) {
    const isSyntax = name ? /^[|>][+-]?$/.test(value) : /^(?:#|-----)/.test(value);
    if (!isSyntax) yield indices?.[4] ?? [0, 0];
  }
}

/** Finds every value of a Kubernetes `Secret`, whatever its name. Other documents in the same file are left alone. */
export function* findKubernetesSecrets(text: string): Generator<Span> {
  if (!kindIsSecret.test(text)) return;
  let offset = 0;
  for (const document of text.split(/^(?=---\s*$)/m)) {
    for (const match of kindIsSecret.test(document) ? document.matchAll(dataSection) : []) {
      const [from = 0, to = 0] = match.indices?.findLast(Boolean) ?? [];
      const section = document.slice(from, to);
      for (const [start, end] of valuesIn(section, match[3] !== undefined)) {
        if (end > start && !isReference(section.slice(start, end)))
          yield { start: offset + from + start, end: offset + from + end };
      }
    }
    offset += document.length;
  }
}
