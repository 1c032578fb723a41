/** Repeats a line of a stub for each name, which replaces `$&` in it. */
export const each = (names: string, template: string) => names.replace(/\w+/g, `${template}\n`);
