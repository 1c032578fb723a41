import { stripVTControlCharacters } from 'node:util';

const headCharacters = 8_000;
const tailCharacters = 56_000;
const maxLineCharacters = 2_000;
const maxDistinctLines = 20_000;

/** Lines by their shape. */
type Tally = Map<string, { line: string; count: number }>;

const failure =
  /\b(?:fail(?:s|ed|ing|ures?)?|not ok|panic(?:ked)?|fatal|\w*(?:error|exception)s?)\b|[✖✗✘×●]|^E\s|^\d+\) |\S:\d+(?::\d+)?:\s/i;
const success = /^(?:ok\b|[✓✔√]|PASS\b|--- PASS|# Subtest)|(?:\.\.\. ok|\bPASSED\b.*)$/;
/** What make and the package managers add after any command that fails. */
const fromWrapper =
  /^(?:\w*make\S*: \*\*\*|npm (?:error|ERR!)|ELIFECYCLE|ERR_PNPM|error Command failed|error: script ")/;
const failureCount =
  /\b(\d+) (?:failed|failing|failures?|errors?|problems?)\b|\b(?:fail|failed|failures|errors)[:= ]+(\d+)/gi;

/** Without what differs from run to run: times, addresses, temporary names, and the lines that an edit shifts. */
function shapeOf(line: string): string {
  return line
    .replace(/\b(?:0x)?[\da-f]{7,}\b|\d[\d.,]*\s?(?:[mµn]?s|sec|seconds?|min)\b|\d+%/gi, '')
    .replace(/^(?:not ok )?\d+|:\d+|\(\d+(?:,\d+)?\)|\bline \d+|\d+\/\d+|\d{4}-\d\d-\d\d\S*|pytest-\d+/g, '')
    .replace(/[\s=_()-]+/g, '');
}

function linesBeyond(own: Tally, old: Tally): string[] {
  return [...own].flatMap(([shape, { line, count }]) => (count > (old.get(shape)?.count ?? 0) ? line : []));
}

/** What a check printed: a bounded log, and a tally of its lines that the bound does not cut short. */
export class CheckOutput {
  #head = '';
  #tail = '';
  #omitted = 0;
  readonly #unfinished = new Map<object, string>();
  readonly #failures: Tally = new Map();
  readonly #others: Tally = new Map();
  #counted = 0;

  /** `root` is left out of the paths in the log, so that they read as the repository's own. */
  constructor(private readonly root: string) {}

  add(text: string, stream: object): void {
    const lines = ((this.#unfinished.get(stream) ?? '') + text).split('\n');
    this.#unfinished.set(stream, (lines.pop() ?? '').slice(-tailCharacters));
    for (const line of lines) this.#addLine(this.#cleaned(line));
  }

  end(): void {
    for (const [stream, text] of this.#unfinished) if (text) this.add('\n', stream);
  }

  get log(): string {
    const cut = Math.max(0, this.#tail.length - tailCharacters);
    const omitted = this.#omitted + cut;
    const gap = omitted > 0 ? `[${omitted} characters left out]\n` : '';
    return this.#head + gap + this.#tail.slice(cut) + this.#cleaned([...this.#unfinished.values()].join(''));
  }

  /** The lines of failure that this run has and `before` has not, or has fewer of. */
  failuresBeyond(before: CheckOutput): string[] {
    // Where no line reads as a failure, as with a formatter's list of files, any line may be one.
    const namesFailures = this.#failures.values().some(({ line }) => !fromWrapper.test(line));
    const lines = [
      ...(namesFailures ? [] : linesBeyond(this.#others, before.#others)),
      ...linesBeyond(this.#failures, before.#failures),
    ];
    // A line of totals changes its shape when the edit mends a failure, too.
    const named = lines.filter((line) => !line.match(failureCount));
    if (this.#counted <= before.#counted) return named;
    return named.length > 0 ? named : ['The output counts more failures than it does without the edit.'];
  }

  #cleaned(line: string): string {
    const shown = stripVTControlCharacters(line).replace(/\r$/, '');
    // A progress bar redraws its line.
    const last = shown.slice(shown.lastIndexOf('\r') + 1);
    return last
      .replaceAll(`file://${encodeURI(this.root)}`, '.')
      .replaceAll(this.root, '.')
      .slice(0, maxLineCharacters);
  }

  #addLine(line: string): void {
    if (this.#head.length < headCharacters) this.#head += `${line}\n`;
    else this.#tail += `${line}\n`;
    if (this.#tail.length > 2 * tailCharacters) {
      this.#omitted += this.#tail.length - tailCharacters;
      this.#tail = this.#tail.slice(-tailCharacters);
    }
    const text = line.trim();
    const isFailure = failure.test(text) && !success.test(text) && !/^at\s/.test(text);
    if (isFailure) {
      for (const [, first, second] of text.matchAll(failureCount)) this.#counted += Number(first ?? second);
    }
    const tally = isFailure ? this.#failures : this.#others;
    const shape = shapeOf(text);
    const seen = tally.get(shape);
    if (seen) seen.count++;
    else if (shape && tally.size < maxDistinctLines) tally.set(shape, { line: text, count: 1 });
  }
}
