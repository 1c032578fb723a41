/** Repeats a line of stubs for each of these names, which take the place of each `#` in it. */
export const stubsFor = (names: string, template: string) =>
  names.replace(/\S+/g, (name) => `${template.replaceAll('#', name)}\n`);
