import type { Language } from '../language';

/**
 * These match only comments that start a line. Such a line may also be in a string or in markup, so it stays if it
 * could end that or hold code.
 */
const slashComment =
  /^[ \t]*\/(?:\/[^\r\n`"{<*]*(?=[\r\n])|\*[^*\n]*(?:(?:\*(?!\/)|\n(?=[ \t]*\*))[^*\n]*)*\*\/)/gm;
const hashComment = /^[ \t]*#[^\r\n"'{]*(?=[\r\n])/gm;

/** Empties most of a text's comments, without parsing it. The lines keep their numbers. */
export function withoutComments(text: string, { hashComments }: Language): string {
  return hashComments
    ? text.replace(hashComment, '')
    : text.replace(slashComment, (comment) =>
        comment.includes('${') ? comment : comment.replace(/[^\n]+/g, ''),
      );
}
