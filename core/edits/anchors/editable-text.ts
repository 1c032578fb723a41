import { decodeInPlace, encodeFor, notABoundary } from '../../reader/decode-in-place';
import { findFileSecrets } from '../../reader/masking/masked-file';
import { secretMask } from '../../reader/masking/masking';
import type { Span } from '../../reader/masking/rules/rule';
import { msg } from '../../schemas/message';
import type { Encoding } from '../../schemas/reading';
import { Refusal } from '../../schemas/refusal';

/** A part of an edited file: either a span of the old text, whose bytes are kept, or new text. */
export type Piece = Span | string;

export function requireNoMask(path: string, text: string): void {
  if (!text.includes(secretMask)) return;
  throw new Refusal(
    'invalid_argument',
    msg`The edit would write ${secretMask} into ${path}, which only stands for something that is withheld.`,
    msg`Leave that line as it is, or choose an oldString that stops short of the mask.`,
  );
}

/**
 * A file's text as a model reads it, with secrets masked, and a mapping back to its bytes. Anchors are
 * matched against the masked text, so a match reveals nothing about a secret.
 */
export class EditableText {
  readonly text: string = '';
  readonly #offsets: Int32Array;
  /** The secrets' ranges, as byte offsets. */
  readonly #secrets: Span[] = [];

  constructor(
    readonly path: string,
    readonly bytes: Buffer,
    readonly encoding: Encoding,
    readonly isGuess = false,
  ) {
    const { text, offsets } = decodeInPlace(bytes, encoding);
    const secrets = findFileSecrets(path, text, isGuess ? bytes : undefined);
    this.#offsets = new Int32Array(text.length + 1 + secrets.length * secretMask.length).fill(notABoundary);
    let from = 0;
    for (const { start, end } of secrets) {
      this.#offsets.set(offsets.subarray(from, start + 1), this.text.length);
      this.text += text.slice(from, start) + secretMask;
      this.#secrets.push({ start: offsets[start] ?? 0, end: offsets[end] ?? 0 });
      from = end;
    }
    this.#offsets.set(offsets.subarray(from, text.length + 1), this.text.length);
    this.text += text.slice(from);
  }

  /** Checks whether the text can be cut here without splitting a character or a mask. */
  canCut(position: number): boolean {
    return this.#offsets[position] !== notABoundary;
  }

  #encode(text: string): Buffer {
    requireNoMask(this.path, text);
    const nextStep = msg`Write that character as an escape, or ask the user to convert the file to UTF-8.`;
    return encodeFor(this.path, this.encoding, text, nextStep);
  }

  /** Builds the edited file from its pieces. The kept spans must be in their original order. */
  rebuild(pieces: readonly Piece[]): EditableText {
    const chunks = [this.bytes.subarray(0, this.#offsets[0])];
    const keptSecrets: Span[] = [];
    // An anchor with many matches repeats the same few texts, so each is encoded once.
    const texts = new Set(pieces.filter((piece) => typeof piece === 'string'));
    const encoded = new Map(texts.values().map((text) => [text, this.#encode(text)]));
    let [length, next] = [chunks[0]?.length ?? 0, 0];
    for (const piece of pieces) {
      const chunk = typeof piece === 'string' ? (encoded.get(piece) ?? Buffer.of()) : this.#bytesOf(piece);
      const start = typeof piece === 'string' ? -Infinity : (this.#offsets[piece.start] ?? 0);
      for (let secret = this.#secrets[next]; secret && secret.end <= start + chunk.length; ) {
        const shift = length - start;
        if (secret.start >= start) keptSecrets.push({ start: secret.start + shift, end: secret.end + shift });
        secret = this.#secrets[++next];
      }
      chunks.push(chunk);
      length += chunk.length;
    }
    const edited = new EditableText(this.path, Buffer.concat(chunks), this.encoding, this.isGuess);
    edited.#requireMasked(keptSecrets);
    return edited;
  }

  /**
   * Returns the same file under another name. Masking depends on the name, so this throws if a secret would
   * be revealed.
   */
  renamedTo(path: string): EditableText {
    const renamed = new EditableText(path, this.bytes, this.encoding, this.isGuess);
    renamed.#requireMasked(this.#secrets);
    return renamed;
  }

  #bytesOf({ start, end }: Span): Buffer {
    if (this.canCut(start) && this.canCut(end))
      return this.bytes.subarray(this.#offsets[start], this.#offsets[end]);
    throw new Refusal(
      'invalid_argument',
      msg`oldString begins or ends inside a character or a mask in ${this.path}.`,
      msg`Give whole lines.`,
    );
  }

  /**
   * Throws unless these ranges are still masked. Otherwise, renaming `password` would be a way to read its
   * value.
   */
  #requireMasked(spans: readonly Span[]): void {
    let next = 0;
    for (const { start, end } of spans) {
      while ((this.#secrets[next]?.end ?? Infinity) < end) next++;
      if ((this.#secrets[next]?.start ?? Infinity) <= start) continue;
      throw new Refusal(
        'not_allowed',
        msg`After this edit a secret in ${this.path} would no longer be masked.`,
        msg`Leave the text around the mask as it is, or ask the user to change it.`,
      );
    }
  }
}
