/** English text for a person, which the window can translate. */
export type Message = string & { readonly translatable: true };

/**
 * Marks English text for translation. The result is a plain string, so the command line, MCP and stored
 * files need nothing more; the window finds its template in `resources/locales/<language>/messages`.
 */
export function msg(parts: TemplateStringsArray, ...values: readonly (string | number)[]): Message {
  return parts.reduce((text, part, index) => text + String(values[index - 1]) + part) as Message;
}
