import { isComment, type OutlineNode } from '../syntax/outline';
import { countWhile, isCovered, joinSpans, type SourceText, type Span } from '../syntax/source-text';
import { canonicalType, dependsOnLineStart, isOptionalSign, isWrapper } from './formatting';
import { canonicalLeaf, canonicalString, hasInterpolation, isTextual, wordsOfComment } from './literals';

/**
 * One word, sign or literal of a file, spelled as it would be under any formatter. Two runs of tokens with the same
 * `text` and `shape` have the same syntax tree.
 */
export interface Token extends Span {
  kind: 'name' | 'literal' | 'sign' | 'comment';
  text: string;
  /** The nodes that close and open between the token before and this one. In Python, it shows the indentation. */
  shape: string;
}

/** A step of a walk through the tree. `at` is where it happens, and the span is that of its node. */
interface Step extends Span {
  kind: Token['kind'] | 'open' | 'close';
  text: string;
  at: number;
}

const importStatement =
  /import|^(?:use_declaration|using_directive|preproc_include|namespace_use_declaration)$/;

/** The tokens of one file, from which those of any symbol can be taken. */
export class FileTokens {
  readonly #steps: Step[] = [];
  readonly imports: Span[];

  constructor(
    root: OutlineNode,
    readonly source: SourceText,
    readonly language: string,
  ) {
    this.#walk(root, false);
    this.imports = root.children.filter(({ type }) => importStatement.test(type));
  }

  /** Returns the tokens in a span, without those in its holes and the signs that only separate the holes. */
  within(span: Span, holes: readonly Span[] = []): Token[] {
    const joined = joinSpans(holes);
    const tokens: Token[] = [];
    let pending: string[] = [];
    let isAfterHole = false;
    for (let index = countWhile(this.#steps, ({ at }) => at < span.start); ; index++) {
      const step = this.#steps[index];
      if (!step || step.at > span.end) return tokens;
      const { kind, text, start, end } = step;
      if (start < span.start || end > span.end) continue;
      // Which nodes have just this span depends on whether a semicolon follows it.
      if ((kind === 'open' || kind === 'close') && start === span.start && end === span.end) continue;
      if (isCovered(joined, start, end)) isAfterHole = true;
      else if (kind === 'open') pending.push(`(${text}`);
      else if (kind === 'close') {
        // A node that held nothing but a hole leaves no trace.
        if (pending.at(-1)?.startsWith('(')) pending.pop();
        else pending.push(')');
      } else if (kind === 'comment') tokens.push({ kind, text, start, end, shape: '' });
      else if (!(isAfterHole && (text === ',' || text === ';'))) {
        tokens.push({ kind, text, start, end, shape: pending.join('') });
        [pending, isAfterHole] = [[], false];
      }
    }
  }

  #add(kind: Step['kind'], text: string, { start, end }: Span): void {
    if (text) this.#steps.push({ kind, text, start, end, at: kind === 'close' ? end : start });
  }

  /** Adds text that is in no node, such as a template that the grammar was not shown. Every character counts. */
  #addGap(start: number, end: number, isInText: boolean): void {
    const text = this.source.slice({ start, end });
    if (isInText) this.#add('literal', text, { start, end });
    else if (/\S/.test(text)) {
      const first = start + text.search(/\S/);
      for (const { 0: line, index } of text.trim().matchAll(/[^\n]*\n|[^\n]+/g))
        this.#add('literal', line, { start: first + index, end: first + index + line.length });
    }
  }

  #walk(node: OutlineNode, isInText: boolean): void {
    const { source, language } = this;
    if (isComment(node)) {
      for (const word of wordsOfComment(source.slice(node))) this.#add('comment', word, node);
    } else if (isTextual(node) && !hasInterpolation(node)) {
      this.#add('literal', canonicalString(node, source.slice(node), language), node);
    } else if (node.isPruned) {
      this.#add('literal', source.slice(node), node);
    } else if (node.children.length === 0 && node.parent) {
      const text = source.slice(node);
      const kind = !node.isNamed
        ? 'sign'
        : /identifier$|^(?:name|constant)$/.test(node.type)
          ? 'name'
          : 'literal';
      if (dependsOnLineStart(node, source, language)) this.#add('sign', '\n', node);
      if (node.isNamed || isInText || text.trim()) this.#add(kind, canonicalLeaf(node, text, language), node);
    } else this.#walkChildren(node, isTextual(node) || (isInText && node.type !== 'template_substitution'));
  }

  #walkChildren(node: OutlineNode, isInText: boolean): void {
    const wraps = isWrapper(node, this.source, this.language);
    if (!wraps) this.#add('open', canonicalType(node, this.language), node);
    let position = node.start;
    for (const [index, child] of node.children.entries()) {
      if (child.start > position) this.#addGap(position, child.start, isInText || node.type === 'ERROR');
      position = Math.max(position, child.end);
      const isLayout = (wraps && !child.isNamed) || isOptionalSign(child, index, this.language);
      if (!isLayout) this.#walk(child, isInText);
    }
    if (node.end > position) this.#addGap(position, node.end, isInText);
    if (!wraps) this.#add('close', ')', node);
  }
}
