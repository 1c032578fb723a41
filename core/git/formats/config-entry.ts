/** One setting in Git's configuration. A list of them is weakest first, so the last for a key is in force. */
export interface ConfigEntry {
  /**
   * As `git config --show-scope` gives it, or `conditional` for an entry of an include whose condition may
   * not hold now.
   */
  scope: string;
  /** With its section and name in lower case, as Git gives it. */
  key: string;
  value: string;
}

export function configValue(entries: readonly ConfigEntry[], key: string): string | undefined {
  return entries.findLast((entry) => entry.key === key)?.value;
}

/** Whether Git reads a value as false. */
export function isOff(value: string | undefined): boolean {
  return /^(?:false|no|off|0)$/i.test(value ?? '');
}

export function isConditional({ scope }: ConfigEntry): boolean {
  return scope === 'conditional';
}

/** Whether an entry came with the repository, and not from the user's or the system's configuration. */
export function isFromRepository(entry: ConfigEntry): boolean {
  return entry.scope === 'local' || entry.scope === 'worktree' || isConditional(entry);
}

/** The entry that is in force for a key. If a change of branch could put another in force, all of them. */
export function possibleEntries(entries: readonly ConfigEntry[], key: string): ConfigEntry[] {
  const all = entries.filter((entry) => entry.key === key);
  return all.some(isConditional) ? all : all.slice(-1);
}

/** Every value of a setting that can be given more than once. */
export function configValues(entries: readonly ConfigEntry[], key: string): string[] {
  return entries.filter((entry) => entry.key === key).map(({ value }) => value);
}

/** As `configValues`, for a setting whose empty value clears those before it. */
export function configList(entries: readonly ConfigEntry[], key: string): string[] {
  const values = configValues(entries, key);
  return values.slice(values.lastIndexOf('') + 1);
}

/** Whether a value is set, and Git does not read it as false. */
export function isOn(value: string | undefined): boolean {
  return Boolean(value) && !isOff(value);
}

/** A setting that is true or false, or `undefined` if it is not set. */
export function configFlag(entries: readonly ConfigEntry[], key: string): boolean | undefined {
  const value = configValue(entries, key);
  return value === undefined ? undefined : isOn(value);
}

/** Reads one record of `config -z`. A key without a value is true. */
export function parseEntry(scope: string, record: string): ConfigEntry {
  const [key = '', ...lines] = record.split('\n');
  return { scope, key, value: lines.length > 0 ? lines.join('\n') : 'true' };
}
